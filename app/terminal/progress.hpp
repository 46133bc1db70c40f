#pragma once

#include <chrono>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace kinelab::app {

// A line on standard error with the share done and the time left, if that is a terminal.
class Progress {
 public:
  Progress(std::string label, std::int64_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // One more is done. Also checks for an interrupt.
  void advance();

 private:
  using Clock = std::chrono::steady_clock;
  std::string label_;
  std::int64_t total_, done_ = 0;
  Clock::time_point start_ = Clock::now(), last_shown_ = start_;
};

// Prints "kinelab: warning: ..." on standard error.
void warn(std::string_view message);
void warn_of_each(std::span<const std::string> messages);

// While it lives, this thread's warnings go into a list, and are not printed.
class WarningCapture {
 public:
  explicit WarningCapture(std::vector<std::string>& list);
  WarningCapture(const WarningCapture&) = delete;
  WarningCapture& operator=(const WarningCapture&) = delete;
  ~WarningCapture();

 private:
  std::vector<std::string>* outer_;
};

// Picks out what is new in a list of warnings that grows as a scene runs.
class NewWarnings {
 public:
  explicit NewWarnings(const std::vector<std::string>& known = {}) : known_(known.begin(), known.end()) {}
  std::vector<std::string> among(std::vector<std::string> warnings) {
    std::erase_if(warnings, [this](const std::string& warning) { return !known_.insert(warning).second; });
    return warnings;
  }

 private:
  std::set<std::string> known_;
};

}  // namespace kinelab::app
