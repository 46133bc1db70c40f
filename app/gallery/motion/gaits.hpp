#pragma once

#include "sim/motion/take.hpp"

namespace kinelab::app {

// The built-in "walk" or "run", in any case of letters: eight strides along +z, on
// walker_skeleton(). They are worked out, and not captured. Any other name gives nothing.
std::optional<sim::Take> built_in_gait(std::string_view name);

}  // namespace kinelab::app
