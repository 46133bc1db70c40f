#pragma once

#include "sim/fluid/openings.hpp"

namespace kinelab::sim {

// No speed or temperature may go beyond this, so that sums of squares stay finite in floats.
inline constexpr float largest_fluid_value = 1e9F;

// Accelerates each face upward by `buoyancy` times the mean temperature of its two cells.
void add_buoyancy(const Field& temperature, float buoyancy, const Openings& openings, Velocity& velocity);

// Multiplies the velocity by a factor, and makes it 0 on closed faces.
void scale_velocity(float factor, const Openings& openings, Velocity& velocity);

// The curl at each cell, anticlockwise on the screen.
void find_vorticity(const Velocity& velocity, Field& vorticity);

// Spins up the eddies that advection has blurred (Fedkiw, Stam and Jensen, "Visual Simulation of Smoke",
// 2001).
void confine_vorticity(const Field& vorticity, float strength, const Openings& openings, Velocity& velocity);

}  // namespace kinelab::sim
