#pragma once

#include "sim/fluid/fluid.hpp"
#include "sim/script/script_reader.hpp"

namespace kinelab::sim {

// A script of the fluid language.
struct FluidScript {
  // Throws InputError with the file and line.
  FluidScript(std::string_view text, const std::string& file_name);

  ScriptHeader header;
  Fluid::Constants constants;
  double noise = 0;  // of the temperature at the start
  int steps_per_image = 1;
};

}  // namespace kinelab::sim
