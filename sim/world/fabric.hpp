#pragma once

#include "sim/world/state.hpp"

// What joins fabric to a World.
namespace kinelab::sim {

// Throws InputError if the description makes no sense.
NewBody make_fabric(FabricDef def);

// Gives a body as much of a new material as it can take in so many seconds, and leaves the rest to
// ease_fabrics.
void ease_toward(Body& body, FabricMaterial wanted, double seconds);
void ease_fabrics(WorldState& world, double dt);

// Tells each piece which of its particles are fixed.
void support_fabrics(WorldState& world);

// The substeps that a second must be cut into, for this piece to keep its material.
double substep_rate_of_fabric(const WorldState& world, std::size_t body);

// Before and after a round's substeps. The second notes the load on each pin, if the round ends a step.
void start_fabrics(WorldState& world, float h, int substeps, bool ends_step);
void note_loads_of_fabrics(WorldState& world);

void add_warnings_of_fabrics(const WorldState& world, std::vector<std::string>& warnings);

}  // namespace kinelab::sim
