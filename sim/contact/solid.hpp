#pragma once

#include "sim/contact/obstacles.hpp"
#include "sim/contact/pair_search.hpp"

namespace kinelab::sim {

// Cuts a particle's move short at the obstacles' solid, which there must be. It serves programs that call the
// steppers and kernels themselves; a World has colliders.
void stop_at_solid(const Obstacles& obstacles, Move& move, glm::vec3& velocity);

}  // namespace kinelab::sim
