#pragma once

#include <string_view>

#include "sim/springs/dynamics.hpp"

// Checks of what a caller gives the mass-spring solvers. Each throws InputError.
namespace kinelab::sim {

// That a value is finite, and at least 0 or above 0.
void require_amount(std::string_view what, double value);
void require_positive(std::string_view what, double value);
inline void require_step(double seconds) { require_amount("a time step", seconds); }

// Within limits::spring_particles and the memory.
void require_room_for(double particles);

void require_valid(const Shape& shape);
void require_valid(const Obstacles& obstacles);
void require_valid_constants(const Dynamics& dynamics);
// Those, and the lengths of its arrays.
void require_valid(const Dynamics& dynamics);
void require_valid(const Dynamics& dynamics, const Particles& particles);

}  // namespace kinelab::sim
