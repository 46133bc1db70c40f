#pragma once

#include "sim/world/state.hpp"

namespace kinelab::sim {

// Damps the swinging of each fabric's folds for so many seconds. The workspace must be prepared.
void calm_bodies(WorldState& world, double dt);

}  // namespace kinelab::sim
