#pragma once

#include "sim/springs/sheet_slab.hpp"
#include "sim/world/state.hpp"

namespace kinelab::sim {

// Makes world.pins[id], which may be one past the last, hold its particles where they are. Throws InputError,
// and then changes nothing.
void set_pin(WorldState& world, PinId id, const PinDef& def);

// Of the pins whose time is up by then.
void let_go_of_pins(WorldState& world, double time);

// Gives each particle that is pinned to a collider the velocity that takes it to its place by the round's
// end.
void carry_pinned_particles(WorldState& world, double end, float duration);

// As World::force() has it.
glm::vec3 force_of_pin(const WorldState& world, PinId id);

// With no anchors, unless the body's material asks for tethers and it can have them.
SheetTethers tethers_of(const WorldState& world, std::size_t body);

}  // namespace kinelab::sim
