#include "platform/terminal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <initializer_list>

namespace kinelab::platform {

void prepare_standard_streams() {
  // open() takes the lowest free number. Writing to a standard output that was closed must still fail.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
  }
}

bool errors_go_to_terminal() { return isatty(STDERR_FILENO) != 0; }

void on_interrupt(void (*handler)()) {
  static void (*chosen)();
  chosen = handler;
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { chosen(); };
  action.sa_flags = SA_RESTART;
  const bool is_under_nohup = std::signal(SIGHUP, SIG_IGN) == SIG_IGN;
  if (!is_under_nohup) sigaction(SIGHUP, &action, nullptr);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  // A closed pipe and a file over the size limit then come back as errors, which can be explained.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

}  // namespace kinelab::platform
