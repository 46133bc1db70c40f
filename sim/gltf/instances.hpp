#pragma once

#include "sim/gltf/document.hpp"
#include "sim/skin/character.hpp"

namespace kinelab::sim::gltf {

// One part that holds a copy of `part` for each instance in a node's EXT_mesh_gpu_instancing object.
Character::Part instanced(Document& document, const Json& extension, const Character::Part& part);

}  // namespace kinelab::sim::gltf
