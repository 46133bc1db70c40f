#include "app/terminal/progress.hpp"

#include <fmt/core.h>

#include <utility>

#include "app/terminal/interrupt.hpp"
#include "app/terminal/streams.hpp"
#include "platform/terminal.hpp"

namespace kinelab::app {

namespace {

thread_local std::vector<std::string>* captured_warnings = nullptr;

}  // namespace

Progress::Progress(std::string label, std::int64_t total) : label_(std::move(label)), total_(total) {}

Progress::~Progress() {
  if (last_shown_ != start_) tell("\r\033[K");
}

void Progress::advance() {
  check_interrupt();
  ++done_;
  const Clock::time_point now = Clock::now();
  if (now - last_shown_ < std::chrono::milliseconds(250) || !platform::errors_go_to_terminal()) return;
  last_shown_ = now;
  const auto left =
      std::chrono::duration_cast<std::chrono::seconds>((now - start_) / done_ * (total_ - done_)).count();
  tell(fmt::format("\r\033[K{}: frame {} of {} ({}%), {}:{:02} left", label_, done_, total_,
                   100 * done_ / total_, left / 60, left % 60));
}

WarningCapture::WarningCapture(std::vector<std::string>& list)
    : outer_(std::exchange(captured_warnings, &list)) {}

WarningCapture::~WarningCapture() { captured_warnings = outer_; }

void warn(std::string_view message) {
  if (captured_warnings == nullptr) return tell(fmt::format("kinelab: warning: {}\n", message));
  captured_warnings->emplace_back(message);
}

void warn_of_each(std::span<const std::string> messages) {
  for (const std::string& message : messages) warn(message);
}

}  // namespace kinelab::app
