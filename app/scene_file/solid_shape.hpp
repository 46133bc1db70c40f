// Exact questions about things that stand still: what a ray meets, and whether two overlap.
#pragma once

#include <kinelab/world.hpp>
#include <optional>

#include "render/draw/mesh.hpp"

namespace kinelab::app {

// Every point within a radius of some triangles, segments and points, as they are now in the world.
class SolidShape {
 public:
  SolidShape(const sim::World& world, sim::ColliderId collider);
  // A body with no triangles is its springs if `springs_touch`, and else its particles.
  SolidShape(const sim::World& world, sim::BodyId body, bool springs_touch);

  const render::Bounds& bounds() const { return bounds_; }
  float radius() const { return radius_; }

  // How far along the segment, from 0 to 1, it first meets this, roughly.
  std::optional<double> first_hit(glm::dvec3 from, glm::dvec3 to) const;
  // Whether their surfaces cross, or their radii overlap by more than `slack`.
  bool crosses(const SolidShape& other, double slack) const;
  // Whether this is a closed surface, and the other, which must not cross it, lies inside.
  bool encloses(const SolidShape& other) const;

 private:
  // A tree of boxes, made when it is first needed. Node i has the children 2i + 1 and 2i + 2, which share out
  // its pieces by halves.
  void build_tree(std::size_t node, std::size_t begin, std::size_t end) const;
  // Calls visit(piece) for those that may be within the margin of the segment, until it returns true.
  template <class Visit>
  bool any_near(glm::dvec3 from, glm::dvec3 to, double margin, const Visit& visit) const;
  bool has_edge_through(const SolidShape& other, double depth) const;
  bool is_closed() const;

  std::vector<glm::vec3> points_;
  mutable std::vector<glm::uvec3>
      pieces_;  // a segment repeats its second corner, and a point has all the same
  mutable std::vector<render::Bounds> tree_;
  mutable std::optional<bool> is_closed_;
  float radius_ = 0;
  render::Bounds bounds_;
};

}  // namespace kinelab::app
