#pragma once

#include "sim/springs/dynamics.hpp"

namespace kinelab::sim {

// Adds the pressure of a gusty wind along +z, of mean speed `wind` in m/s, on each triangle to `force`. The
// force is to act for `duration` seconds from `time`. Throws InputError if a triangle names a particle that
// is not there.
void add_wind(float wind, double time, float duration, std::span<const glm::uvec3> triangles,
              const Particles& particles, float particle_mass, Vec3Array& force);

}  // namespace kinelab::sim
