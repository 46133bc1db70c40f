#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <vector>

namespace kinelab::sim {

enum class SpringKind : std::uint8_t { structural, shear, bend };

struct Spring {
  std::uint32_t a, b;  // particles, with a < b
  float rest;          // m
  SpringKind kind;
};

// A mass-spring body at rest.
struct Shape {
  std::vector<glm::vec3> positions;
  std::vector<Spring> springs;
  std::vector<glm::uvec3> triangles;  // its surface, anticlockwise from the front; a rope has none
  std::vector<glm::vec2> uvs;         // metres along the fabric, or empty
};

// Each of these throws InputError if a side has fewer than 2 particles or no length, or if the shape is over
// limits::spring_particles or the memory.

// columns × rows particles, numbered row by row. The sheet's middle is at `center`; `across` runs the whole
// length of a row, and `along` that of a column (Provot, "Deformation Constraints in a Mass-Spring Model
// to Describe Rigid Cloth Behavior", 1995).
Shape sheet_shape(int columns, int rows, glm::vec3 center, glm::vec3 across, glm::vec3 along);

Shape rope_shape(int nodes, glm::dvec3 start, glm::dvec3 end);

// resolution³ particles standing on y = 0, with x counting fastest, then y, then z. Each cell has springs
// on its edges and long diagonals, and shear springs on the diagonals of its faces.
Shape cube_shape(int resolution, float size);

// The same for a block with its own count and size along each axis, whose first particle is at `corner`.
Shape block_shape(glm::ivec3 counts, glm::dvec3 corner, glm::dvec3 size);

// Any triangle mesh as cloth: a structural spring on each edge, and a bend spring across it between the
// far corners of its two triangles.
Shape mesh_shape(std::vector<glm::vec3> positions, std::vector<glm::uvec3> triangles);

}  // namespace kinelab::sim
