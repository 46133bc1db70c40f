#include "tests/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "sim/io/input_file.hpp"

namespace kinelab::test {

Process::Process(std::vector<std::string> command) {
  std::vector<char*> arguments(command.size() + 1, nullptr);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
  const std::string output = folder_.write("output", "");
  const std::string errors = folder_.write("errors", "");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errors.c_str(), O_WRONLY, 0);
  const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("cannot start " + command[0]);
}

Process::~Process() {
  if (id_ == 0) return;
  send_signal(SIGTERM);
  waitpid(id_, nullptr, 0);
}

bool Process::has_ended() const {
  siginfo_t child{};
  return waitid(P_PID, id_, &child, WEXITED | WNOHANG | WNOWAIT) != 0 || child.si_pid != 0;
}

void Process::send_signal(int signal) const { kill(id_, signal); }

std::string Process::output_so_far() const { return sim::read_file(folder_ / "output"); }

std::string Process::errors_so_far() const { return sim::read_file(folder_ / "errors"); }

Outcome Process::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output_so_far(), errors_so_far()};
}

std::string kinelab_executable() { return KINELAB_EXECUTABLE; }

Outcome run_kinelab(const std::vector<std::string>& arguments) {
  std::vector<std::string> command{"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", kinelab_executable()};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return Process(command).wait();
}

}  // namespace kinelab::test
