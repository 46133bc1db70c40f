#include "check.hpp"

#include <cstdio>

namespace user {

namespace {
int checks = 0, failures = 0;
}

void record(bool holds, const char* claim, const char* file, int line) {
  ++checks;
  if (holds) return;
  ++failures;
  std::printf("%s:%d: this does not hold: %s\n", file, line, claim);
}

int check_everything() {
  for (const auto use : {use_core, use_files, use_rigs, use_scripts, use_fluid, use_springs, use_contact})
    use();
  std::printf("%d of the %d checks of a program for kinelab 0.1.0 hold.\n", checks - failures, checks);
  return failures;
}

}  // namespace user
