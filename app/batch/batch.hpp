#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace kinelab::app {

// The command line of a batch mode. An empty path is an output that was not asked for.
struct BatchOptions {
  std::string script;
  std::string folder = ".";
  std::string video;
  std::string csv;   // `fluid` only
  bool png = false;  // `springs` only
  std::optional<std::uint64_t> seed;
};

void run_bones_script(const BatchOptions& options);
void run_fluid_script(const BatchOptions& options);
void run_springs_script(const BatchOptions& options);

}  // namespace kinelab::app
