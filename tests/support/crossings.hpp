#pragma once

#include <glm/vec3.hpp>
#include <span>

namespace kinelab::test {

// How often an edge of the mesh passes through one of its triangles. It shares no code with the solver.
int count_crossings(std::span<const glm::vec3> vertices, std::span<const glm::uvec3> triangles);

// Points that are inside a mesh, and deep enough to be far from all its triangles.
struct Buried {
  int in_any_piece = 0;
  int under_nearest = 0;  // leaves out those between two parts that have passed into each other
};

// The triangles face outward. It finds the inside by winding numbers, and shares no code with the solver.
Buried count_buried(std::span<const glm::vec3> points, std::span<const glm::vec3> vertices,
                    std::span<const glm::uvec3> triangles, double depth);

}  // namespace kinelab::test
