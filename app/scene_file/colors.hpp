#pragma once

#include <string>
#include <vector>

#include "render/draw/color.hpp"

namespace kinelab::app {

// The first few are given to a file's bodies in turn.
std::vector<std::string> color_names();
inline constexpr std::size_t colors_for_bodies = 8;

// Reads a name, #rrggbb, or red, green and blue from 0 to 1. Throws sim::InputError.
render::Color parse_color(std::string_view text);

}  // namespace kinelab::app
