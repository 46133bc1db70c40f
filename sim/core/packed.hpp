#pragma once

#include <glm/vec4.hpp>

#include "sim/core/vec3_array.hpp"

namespace kinelab::sim {

// A particle in two four-float registers, for code that visits particles in no order. Each w is 0.
struct alignas(32) PackedParticle {
  glm::vec4 position{0}, velocity{0};
};
using PackedParticles = AlignedVector<PackedParticle>;

// Light passes over a body, even copies, are shared among the threads in the same runs, so that each particle
// stays in the cache of the core that moves it.
inline constexpr std::size_t particle_chunk = 2048;

// These copy the first `count` particles. The arrays have room for that many, padded to whole vectors.
void pack(const Vec3Array& positions, const Vec3Array& velocities, std::size_t count,
          PackedParticles& packed);
void unpack(const PackedParticles& packed, std::size_t count, Vec3Array& positions, Vec3Array& velocities);
// These copy as many as the span has.
void pack(const Vec3Array& positions, const Vec3Array& velocities, std::span<PackedParticle> packed);
void unpack(std::span<const PackedParticle> packed, Vec3Array& positions, Vec3Array& velocities);

}  // namespace kinelab::sim
