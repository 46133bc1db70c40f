#pragma once

#include <optional>

#include "tests/support/process.hpp"

namespace kinelab::test {

// kinelab's real window on an Xvfb of its own, with a configuration folder of its own.
class VirtualScreen {
 public:
  VirtualScreen();

  // Runs a program, such as setxkbmap, on this screen and gives its output.
  std::string run(const std::vector<std::string>& command) const;
  // Words for xdotool, split at spaces.
  std::string act(const std::string& words) const;
  // Starts `kinelab open`, and waits for its window.
  void open(const std::vector<std::string>& arguments);
  // Presses Ctrl+Q.
  Outcome quit();
  Outcome wait() { return kinelab_->wait(); }
  const std::string& window() const { return window_; }
  double resident_megabytes() const;

  TemporaryFolder folder;

 private:
  std::vector<std::string> on_screen(const std::vector<std::string>& command) const;

  Process server_;
  std::string display_, window_;
  std::optional<Process> kinelab_;
};

}  // namespace kinelab::test
