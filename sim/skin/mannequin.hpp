#pragma once

#include <memory>

#include "sim/skin/character.hpp"

namespace kinelab::sim {

// The built-in humanoid: one closed surface, 1.75 m tall. It stands at the origin facing +z, with y up and
// its arms half lowered. Its joints are named as their roles are, such as left_forearm.
std::shared_ptr<const Character> mannequin();

}  // namespace kinelab::sim
