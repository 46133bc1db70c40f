#pragma once

#include "app/export/outputs.hpp"

namespace kinelab::app {

// A parameter and the values that a sweep gives it.
struct Variation {
  std::string name;
  std::vector<std::string> values;
};

// Reads NAME=A,B,... If there is a semicolon, that splits the values, so that each can be a list.
// Throws sim::InputError.
Variation parse_variation(std::string_view text);

// `kinelab sweep`: runs every combination, and gathers them in one table and one grid of pictures.
void sweep_command(const Recording& recording, const std::vector<Variation>& variations,
                   const RunOptions& options);

}  // namespace kinelab::app
