#pragma once

#include <glm/vec3.hpp>
#include <span>

namespace kinelab::test {

// How often an edge of the mesh passes through one of its triangles. It shares no code with the solver.
int count_crossings(std::span<const glm::vec3> vertices, std::span<const glm::uvec3> triangles);

}  // namespace kinelab::test
