#include "sim/core/packed.hpp"

#include <algorithm>

#include "sim/core/require.hpp"

namespace kinelab::sim {

namespace {

void require_room(std::size_t count, const PackedParticles& packed, const Vec3Array& positions,
                  const Vec3Array& velocities) {
  require(count <= std::min({packed.size(), positions.stride(), velocities.stride()}),
          "an array has no room for {} particles", count);
}

}  // namespace

void pack(const Vec3Array& positions, const Vec3Array& velocities, std::size_t count,
          PackedParticles& packed) {
  require_room(count, packed, positions, velocities);
  for (std::size_t i = 0; i < count; ++i) packed[i] = {{positions[i], 0}, {velocities[i], 0}};
}

void unpack(const PackedParticles& packed, std::size_t count, Vec3Array& positions, Vec3Array& velocities) {
  require_room(count, packed, positions, velocities);
  for (std::size_t i = 0; i < count; ++i) {
    positions.set(i, packed[i].position);
    velocities.set(i, packed[i].velocity);
  }
}

}  // namespace kinelab::sim
