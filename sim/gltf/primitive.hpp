#pragma once

#include "sim/gltf/document.hpp"
#include "sim/skin/character.hpp"

namespace kinelab::sim::gltf {

// The geometry of a primitive of triangles. `joint_count` is its skin's, or 0, and `uv_set` the texture's.
Character::Part read_primitive(const Document& document, const tinygltf::Primitive& primitive,
                               std::size_t joint_count, int uv_set);

}  // namespace kinelab::sim::gltf
