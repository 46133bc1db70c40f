#pragma once

#include "sim/gltf/material.hpp"

namespace kinelab::sim::gltf {

bool has_triangles(const Json& primitive);

// A primitive of triangles. `joint_count` is its skin's, or 0. If it shares its vertices with other
// primitives, as each material of a VRM does, it keeps only those that its own triangles use.
Character::Part read_primitive(Document& document, const Json& primitive, const Appearance& appearance,
                               std::size_t joint_count, bool shares_vertices);

}  // namespace kinelab::sim::gltf
