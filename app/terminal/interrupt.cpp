#include "app/terminal/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <ctime>
#include <stdexcept>

namespace kinelab::app {

namespace {
std::atomic<std::time_t> first_asked_at = 0;
}

void catch_interrupts() {
  struct sigaction action {};
  // A program such as `timeout` signals twice at once, which is still one request.
  action.sa_handler = [](int signal) {
    std::time_t none = 0;
    if (first_asked_at.compare_exchange_strong(none, std::time(nullptr)) || std::time(nullptr) < none + 2)
      return;
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaction(signal, &action, nullptr);
  // A closed pipe and a file over the size limit then come back as errors, which can be explained.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

bool was_interrupted() { return first_asked_at != 0; }

void check_interrupt() {
  if (was_interrupted()) throw std::runtime_error("interrupted; the frames already finished are kept");
}

}  // namespace kinelab::app
