#pragma once

#include <memory>

#include "sim/skin/character.hpp"

namespace kinelab::app {

// The built-in character: a long-necked dinosaur, with the clips walk, graze and twist.
std::shared_ptr<const sim::Character> creature();

}  // namespace kinelab::app
