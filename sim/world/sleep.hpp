#pragma once

#include "sim/world/state.hpp"

namespace kinelab::sim {

bool is_asleep(const WorldState& world);

// Before a step of dt seconds: wakes the world if the wind, the hand, a force or a collider will act in it.
void wake_if_driven(WorldState& world, double dt);
// After one: puts it to sleep if it may, and has been still for long enough.
void watch_for_rest(WorldState& world, double dt);

}  // namespace kinelab::sim
