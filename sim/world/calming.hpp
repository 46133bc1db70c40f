#pragma once

#include "sim/world/state.hpp"

namespace kinelab::sim {

// Applies each body's SpringMaterial::calming for so many seconds. The workspace must be prepared.
void calm_bodies(WorldState& world, double dt);

}  // namespace kinelab::sim
