#pragma once

#include "sim/world/state.hpp"

// These throw Diverged with the cause and the way out. `h` is the substep, in seconds.
namespace kinelab::sim {

// If a position is no longer finite or, unless the integrator is always stable, a spring is absurdly long.
void check_for_divergence(const WorldState& world, double h);

// Keeps count of the rounds that contact could not sort out, and throws if that lasts.
void note_outcome(WorldState& world, CollisionResolver::Outcome outcome, double duration, double h);

}  // namespace kinelab::sim
