#pragma once

#include "sim/gltf/document.hpp"
#include "sim/skin/character.hpp"

namespace kinelab::sim::gltf {

// `joint_of` has the character's joint for each of the file's nodes. The character's parts are read already.
Character::Animation read_animation(Document& document, const Json& source, std::span<const int> joint_of,
                                    const Character& character);

}  // namespace kinelab::sim::gltf
