#pragma once

#include "sim/skin/character.hpp"

namespace kinelab::app {

// The character's upward axis, such as "z" or "-y". It is glTF's own "y" unless the skeleton has four limbs
// and stands along another axis. The joints' names play no part.
std::string guess_up(const sim::Character& character);

}  // namespace kinelab::app
