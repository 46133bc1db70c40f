#pragma once

#include "sim/springs/dynamics.hpp"

namespace kinelab::sim {

inline constexpr float air_density = 1.2F;  // kg/m³

// The air's velocity at a time. With `gusts` of 1 its speed varies by a third, and its heading by a quarter
// of a radian.
glm::vec3 gusty(glm::vec3 wind, float gusts, double time);

// Adds the pressure of air of this velocity on each triangle to `force`, which is to act for `duration`
// seconds.
void add_air_pressure(glm::vec3 air, float duration, std::span<const glm::uvec3> triangles,
                      const Particles& particles, float particle_mass, Vec3Array& force);

}  // namespace kinelab::sim
