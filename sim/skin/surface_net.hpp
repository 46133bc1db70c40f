#pragma once

#include <functional>

#include "sim/skin/character.hpp"

namespace kinelab::sim {

// Adds the surface on which a signed distance is 0, with its normals: a vertex in each cell that it crosses,
// and a quad across each edge (Gibson, "Constrained Elastic Surface Nets", 1998). It must lie inside the box.
void add_surface_net(const std::function<float(glm::vec3)>& distance, glm::vec3 low, glm::vec3 high,
                     float cell, Character::Part& part);

}  // namespace kinelab::sim
