#pragma once

#include <string>
#include <vector>

#include "tests/support/files.hpp"

namespace kinelab::test {

struct Outcome {
  int status;  // 128 + the signal if one ended it
  std::string output, errors;
};

// A program that runs beside the test, with no shell between. It is killed if it is not waited for.
class Process {
 public:
  explicit Process(std::vector<std::string> command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  int id() const { return id_; }
  bool has_ended() const;
  void send_signal(int signal) const;
  std::string output_so_far() const;
  std::string errors_so_far() const;
  Outcome wait();

 private:
  TemporaryFolder folder_;
  int id_ = 0;
};

inline constexpr bool is_sanitized = KINELAB_SANITIZE;

std::string kinelab_executable();

// Runs kinelab with these arguments and no display.
Outcome run_kinelab(const std::vector<std::string>& arguments);

}  // namespace kinelab::test
