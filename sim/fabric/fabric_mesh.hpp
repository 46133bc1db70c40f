#pragma once

#include <glm/geometric.hpp>
#include <kinelab/fabric.hpp>
#include <span>

#include "sim/core/packed.hpp"

namespace kinelab::sim {

// Fabric at rest, whatever its material. It never changes, so copies of a body share it.
struct FabricMesh {
  // The positions are in the world. There is a direction of the warp for each triangle, or one for all.
  // Throws InputError if a triangle has no area, or a position is in none.
  FabricMesh(std::span<const glm::vec3> positions, std::span<const glm::uvec3> corners,
             std::span<const glm::vec3> warp, bool rests_curved);

  struct Triangle {
    glm::uvec3 corner;
    // A metre of the warp has become warp.x times the edge from corner 0 to 1, plus warp.y times that from 0
    // to 2. These are the two columns of the deformation gradient.
    glm::vec2 warp, weft;
    float area;  // m²
    // Below 1 it is a sliver, which the least motion turns over, and this is its height over the least that
    // is not. Its warp runs along it and its weft across it, and it does not resist shear.
    float fullness = 1;
  };

  // Threads work on slabs at once. No two of them have a particle in common.
  struct Slab {
    std::vector<std::uint32_t> particles;
    std::vector<std::uint32_t> triangles;  // those that lie wholly in it
  };

  std::vector<glm::vec3> rest;
  std::vector<Triangle> triangles;
  std::vector<float> particle_area;  // m²
  bool keeps_curves;
  double area = 0;    // m²
  double extent = 0;  // m, about its longest side
  // 1/m²: the mean, by area, of a triangle's area times the square of a thread's gradient over its corners'
  // areas. In a square grid it is one over a cell's area. A few slivers or tiny triangles hardly change it.
  double fineness = 0;

  std::vector<Slab> slabs;
  std::vector<std::uint32_t> seam_triangles;  // those that straddle two slabs
};

// The sum over a triangle's corners of a thread's squared gradient, times that corner's weight.
inline float weighted_square(glm::vec2 thread, glm::vec3 weights) {
  const glm::vec3 gradient(-thread.x - thread.y, thread);
  return dot(gradient * gradient, weights);
}

// The triangle of these corners, with a warp that runs exactly from the first to the second.
FabricMesh::Triangle along_first_edge(const FabricMesh& mesh, glm::uvec3 corner);

FabricStrain strain_of(const FabricMesh::Triangle& triangle, std::span<const PackedParticle> particles);

}  // namespace kinelab::sim
