#pragma once

#include "sim/world/state.hpp"

namespace kinelab::sim {

// Of the bodies from `first` on, as many as `count`.
Measures measure_bodies(const WorldState& world, std::size_t first, std::size_t count);

// length/rest − 1, or 0 if it has no rest length. The particles are its body's.
inline float strain_of(const Spring& spring, std::span<const PackedParticle> particles) {
  return spring.rest > 0
             ? glm::distance(particles[spring.a].position, particles[spring.b].position) / spring.rest - 1
             : 0;
}

std::size_t nearest_particle(const WorldState& world, BodyId body, glm::vec3 point);

}  // namespace kinelab::sim
