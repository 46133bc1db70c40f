#include "platform/process.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <system_error>

extern char** environ;  // which no header of macOS declares

namespace kinelab::platform {

namespace {

// A child that inherited the writing end would never see the end of its input.
bool make_private_pipe(int (&ends)[2]) {
#ifdef __APPLE__
  return pipe(ends) == 0 && fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
         fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
#else
  return pipe2(ends, O_CLOEXEC) == 0;
#endif
}

}  // namespace

int process_id() { return getpid(); }

double usable_memory() {
  double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  }
  return bytes;
}

void after_fork(void (*action)()) { pthread_atfork(nullptr, nullptr, action); }

Child start_child(std::vector<std::string> command, std::FILE* errors) {
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  int ends[2];
  if (!make_private_pipe(ends)) throw std::system_error(errno, std::generic_category());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(errors), STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t id = 0;
  const int error = posix_spawnp(&id, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  if (error == 0) return {id, fdopen(ends[1], "wb")};
  close(ends[1]);
  throw std::system_error(error, std::generic_category());
}

Ending wait_for_child(std::intptr_t id) {
  int status = 0;
  waitpid(static_cast<pid_t>(id), &status, 0);
  return {status == 0, WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : ""};
}

void kill_child(std::intptr_t id) {
  kill(static_cast<pid_t>(id), SIGKILL);
  wait_for_child(id);
}

}  // namespace kinelab::platform
