#include "app/export/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace kinelab::app {

namespace {

std::atomic<bool> stop_was_asked = false;

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { stop_was_asked = true; };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaction(signal, &action, nullptr);
  // A closed pipe and a file over the size limit then come back as errors, which can be explained.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

bool was_interrupted() { return stop_was_asked; }

void check_interrupt() {
  if (stop_was_asked) throw Interrupted();
}

Progress::Progress(std::string label, std::int64_t total) : label_(std::move(label)), total_(total) {}

Progress::~Progress() {
  if (last_shown_ != start_) std::fputs("\r\033[K", stderr);
}

void Progress::advance() {
  check_interrupt();
  ++done_;
  const Clock::time_point now = Clock::now();
  if (now - last_shown_ < std::chrono::milliseconds(250) || isatty(STDERR_FILENO) == 0) return;
  last_shown_ = now;
  const auto left =
      std::chrono::duration_cast<std::chrono::seconds>((now - start_) / done_ * (total_ - done_)).count();
  fmt::print(stderr, "\r\033[K{}: frame {} of {} ({}%), {}:{:02} left", label_, done_, total_,
             100 * done_ / total_, left / 60, left % 60);
}

void warn(std::string_view message) { fmt::print(stderr, "kinelab: warning: {}\n", message); }

}  // namespace kinelab::app
