#pragma once

#include <glm/common.hpp>
#include <glm/mat3x3.hpp>
#include <kinelab/fabric.hpp>
#include <optional>

namespace kinelab::sim {

// Where a segment passes through a triangle.
struct Piercing {
  double share;        // of the way along the segment
  glm::dvec3 weights;  // of the triangle's corners
};
// An end that lies in the triangle's plane only touches it.
std::optional<Piercing> piercing_of(glm::dvec3 from, glm::dvec3 to, const glm::dmat3& corners);

// A hierarchy of boxes round a mesh's triangles, for the work that is done once, before a scene starts. It
// keeps a reference to the mesh. Contact's own tree will not do here: it works on a world's moving particles,
// and gives only the pairs that are near, not those that have already crossed.
class TriangleTree {
 public:
  struct Bounds {
    glm::vec3 low, high;
  };

  explicit TriangleTree(const TriangleMesh& mesh);
  // For when the positions have changed.
  void refit();

  glm::dmat3 corners(std::uint32_t triangle) const;
  Bounds bounds(std::uint32_t triangle) const { return boxes_[leaf_of_[triangle]]; }

  // Calls visit(triangle) for each whose box meets this one.
  void for_each_in(const Bounds& box, const auto& visit, std::size_t node = 1) const {
    if (any(lessThan(box.high, boxes_[node].low)) || any(lessThan(boxes_[node].high, box.low))) return;
    if (node >= boxes_.size() / 2) return visit(order_[node - boxes_.size() / 2]);
    for_each_in(box, visit, 2 * node);
    for_each_in(box, visit, 2 * node + 1);
  }

 private:
  const TriangleMesh& mesh_;
  std::vector<std::uint32_t> order_, leaf_of_;
  std::vector<Bounds> boxes_;  // node i has the children 2i and 2i + 1; the second half are the leaves
};

}  // namespace kinelab::sim
