#pragma once

#include "sim/fabric/fabric_mesh.hpp"

namespace kinelab::sim {

// The shortest way through fabric at rest, from a particle to the nearest of some sources.
struct Geodesic {
  std::uint32_t source = 0;  // its place in their list
  float length = 1e18F;      // m; it stays so for a piece that has no source
};

// For each particle. They are exact in a flat, convex piece, and near it in any other.
std::vector<Geodesic> geodesics_from(const FabricMesh& mesh, std::span<const std::uint32_t> sources);

}  // namespace kinelab::sim
