#pragma once

#include <array>
#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace kinelab::sim {

// Up to 16 vertices, edges or triangles that lie near each other, for a vector kernel to test at once.
template <int corners>
struct alignas(64) Block {
  static constexpr int size = 16;
  std::array<std::array<std::int32_t, size>, corners> vertex;  // unused lanes repeat the first
  unsigned used;                                               // a bit for each lane
};

// A triangle mesh, arranged for finding its contacts with itself. Blocks that follow each other lie near
// each other too, so runs of them make a bounding hierarchy. It never changes.
struct Surface {
  // Appends a mesh whose vertices are numbered after those so far. Throws InputError if a position is not
  // finite, or a triangle names a vertex that is not there.
  void add(std::span<const glm::vec3> positions, std::span<const glm::uvec3> mesh_triangles);

  std::vector<glm::vec3> rest;
  std::vector<Block<1>> vertices;
  std::vector<Block<2>> edges;
  std::vector<Block<3>> triangles;

  // How far apart layers are held, in metres. It follows from the first mesh's typical edge.
  float thickness = 0;
  // Whether some triangles are so small that they are within that of their neighbours even at rest.
  bool has_tight_spots = false;
};

}  // namespace kinelab::sim
