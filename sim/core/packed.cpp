#include "sim/core/packed.hpp"

#include <algorithm>

#include "sim/core/require.hpp"

namespace kinelab::sim {

namespace {

void require_room(std::size_t count, std::size_t room) {
  require(count <= room, "an array has no room for {} particles", count);
}

}  // namespace

void pack(const Vec3Array& positions, const Vec3Array& velocities, std::span<PackedParticle> packed) {
  require_room(packed.size(), std::min(positions.stride(), velocities.stride()));
  for (std::size_t i = 0; i < packed.size(); ++i) packed[i] = {{positions[i], 0}, {velocities[i], 0}};
}

void unpack(std::span<const PackedParticle> packed, Vec3Array& positions, Vec3Array& velocities) {
  require_room(packed.size(), std::min(positions.stride(), velocities.stride()));
  for (std::size_t i = 0; i < packed.size(); ++i) {
    positions.set(i, packed[i].position);
    velocities.set(i, packed[i].velocity);
  }
}

void pack(const Vec3Array& positions, const Vec3Array& velocities, std::size_t count,
          PackedParticles& packed) {
  require_room(count, packed.size());
  pack(positions, velocities, std::span(packed).first(count));
}

void unpack(const PackedParticles& packed, std::size_t count, Vec3Array& positions, Vec3Array& velocities) {
  require_room(count, packed.size());
  unpack(std::span(packed).first(count), positions, velocities);
}

}  // namespace kinelab::sim
