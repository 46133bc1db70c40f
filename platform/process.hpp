#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

// This process, and the programs that it starts.
namespace kinelab::platform {

int process_id();

// In bytes: the machine's, or less if the process has a limit.
double usable_memory();

// Has the action done in each process that fork() makes from this one.
void after_fork(void (*action)());

struct Child {
  std::intptr_t id;
  std::FILE* input;  // the caller closes it
};

// Starts a program that is on the PATH, with no shell between. It does not get the terminal's Ctrl-C, which
// is ours to act on. Throws std::system_error.
Child start_child(std::vector<std::string> command, std::FILE* errors);

struct Ending {
  bool is_success;
  std::string signal;  // the name of the one that ended it, if any
};

// One of these must be called for each child.
Ending wait_for_child(std::intptr_t id);
void kill_child(std::intptr_t id);

}  // namespace kinelab::platform
