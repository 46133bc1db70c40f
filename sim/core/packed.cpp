#include "sim/core/packed.hpp"

namespace kinelab::sim {

void pack(const Vec3Array& positions, const Vec3Array& velocities, std::size_t count,
          PackedParticles& packed) {
  for (std::size_t i = 0; i < count; ++i) packed[i] = {{positions[i], 0}, {velocities[i], 0}};
}

void unpack(const PackedParticles& packed, std::size_t count, Vec3Array& positions, Vec3Array& velocities) {
  for (std::size_t i = 0; i < count; ++i) {
    positions.set(i, packed[i].position);
    velocities.set(i, packed[i].velocity);
  }
}

}  // namespace kinelab::sim
