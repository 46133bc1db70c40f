#pragma once

#include <stdexcept>

namespace kinelab::sim {

// What the user gave is wrong: a command line, a parameter or a file. The message names the cause and the
// way out. The program exits with status 2; any other exception gives status 1.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A simulation has left the range in which its numbers mean anything. The state it threw from is of no use.
class Diverged : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace kinelab::sim
