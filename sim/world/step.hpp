#pragma once

#include "sim/world/state.hpp"

namespace kinelab::sim {

// Advances everything by dt seconds, which is above 0.
void step_world(WorldState& world, double dt);

}  // namespace kinelab::sim
