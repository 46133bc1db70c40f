#pragma once

#include "sim/world/state.hpp"

// How finely a step is cut. All of these need a prepared workspace.
namespace kinelab::sim {

// Whether the last rounds needed little correction.
inline bool is_calm(const WorldState& world) { return world.rounds_per_second < 1.5 * round_rate::least; }

// Of a step of dt seconds. Throws Diverged if there would be absurdly many.
int substeps_in(const WorldState& world, double dt);

// That this many substeps of h seconds are to be taken in, from 1 to their number.
int rounds_in(const WorldState& world, double h, int substeps);

// The times that cloth's contacts are held apart in a round, from 1 to the number of its substeps.
int pushes_in(const WorldState& world, float duration, int substeps);

// The times that the nearest skin is found in a round, from 1 to the number of its pushes.
int skin_searches_in(float duration, int pushes);

// Shortens the rounds if a force starts within the next dt seconds.
void expect_pushes(WorldState& world, double dt);

// As round_rate.hpp has it, from the largest correction of each body.
double recoil_speed(const WorldState& world, std::span<const float> corrections);

}  // namespace kinelab::sim
