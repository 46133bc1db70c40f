#pragma once

#include <glm/mat3x3.hpp>

#include "sim/fabric/fabric_mesh.hpp"

namespace kinelab::sim {

// A sparse matrix, row by row.
struct SparseRows {
  struct Entry {
    std::uint32_t column;
    float value;
  };
  std::span<const Entry> row(std::size_t i) const {
    return std::span(entries).subspan(first[i], first[i + 1] - first[i]);
  }

  std::vector<Entry> entries;
  std::vector<std::uint32_t> first{0};  // for each row, and one more
};

// The bending of a mesh whose stiffness is 1 N·m.
//
// A triangle's curvature is the tensor that the folds at its three edges add up to (Gingold and others, "A
// Discrete Model for Inelastic Deformation of Thin Shells", 2004). One spring for each fold would depend on
// the mesh's grain. While the triangles keep their shapes, a fold is a fixed combination of four positions
// (Bergou and others, "A Quadratic Bending Model for Inextensible Surfaces", 2006), so the forces are one
// constant matrix times the positions.
struct Bending {
  // A triangle whose corners are all fixed is a clamp.
  Bending(const FabricMesh& mesh, const std::vector<bool>& is_fixed);

  // Two triangles with an edge in common.
  struct Hinge {
    glm::uvec4 corner;  // the edge's ends, and then the far corners
    // The positions times these add up to the fold: 2·sin(angle/2) times the normal.
    glm::vec4 weights;
    float rest_fold;

    template <class Position>
    glm::vec3 normal(const Position& position) const {
      const glm::vec3 origin = position(corner[0]), edge = position(corner[1]) - origin;
      const auto unit = [](glm::vec3 v) { return v / std::sqrt(dot(v, v) + 1e-36F); };
      return unit(unit(cross(edge, position(corner[2]) - origin)) +
                  unit(cross(position(corner[3]) - origin, edge)));
    }
  };

  // A triangle's energy is half the sum of stiffness[i][j] times the dot product of its folds i and j.
  struct Element {
    glm::ivec3 hinge;  // opposite each corner, or −1 at a free edge
    glm::mat3 stiffness;
  };

  double energy(std::span<const PackedParticle> particles) const;

  std::vector<Hinge> hinges;
  std::vector<Element> elements;
  // The force on particle i is row i of `by_position` times the positions less its own, plus row i of
  // `by_normal` times the hinges' normals. The second has no rows if the mesh wants to lie flat.
  SparseRows by_position, by_normal;
  // No vibration's squared frequency is over this times the stiffness over the density, in 1/m⁴.
  double stiffest_mode = 0;
};

}  // namespace kinelab::sim
