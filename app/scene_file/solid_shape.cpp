#include "app/scene_file/solid_shape.hpp"

#include <algorithm>

#include "sim/contact/closest.hpp"

namespace kinelab::app {

namespace {

constexpr std::size_t pieces_in_a_leaf = 8;

bool is_triangle(glm::uvec3 piece) { return piece.y != piece.z; }

bool boxes_meet(const render::Bounds& a, const render::Bounds& b) {
  return all(lessThanEqual(a.low, b.high)) && all(lessThanEqual(b.low, a.high));
}

// Where along the segment it passes through the triangle. To end in its plane is not to pass through.
std::optional<double> piercing(glm::dvec3 from, glm::dvec3 to, glm::dvec3 a, glm::dvec3 b, glm::dvec3 c) {
  constexpr double rounding = 1e-6;  // m
  const glm::dvec3 normal = cross(b - a, c - a);
  const double before = dot(from - a, normal), after = dot(to - a, normal);
  if (before * after >= 0 || std::min(std::abs(before), std::abs(after)) < rounding * length(normal))
    return {};
  const double share = before / (before - after);
  const glm::dvec3 at = mix(from, to, share);
  const auto is_within = [&](glm::dvec3 p, glm::dvec3 q) { return dot(cross(q - p, at - p), normal) >= 0; };
  return is_within(a, b) && is_within(b, c) && is_within(c, a) ? std::optional(share) : std::nullopt;
}

}  // namespace

SolidShape::SolidShape(const sim::World& world, sim::ColliderId collider) {
  const sim::ColliderShape& shape = world.shape(collider);
  const sim::RigidPose pose = world.pose(collider);
  radius_ = shape.radius;
  for (const glm::vec3& point : shape.points) bounds_.add(points_.emplace_back(pose.apply(point)), radius_);
  pieces_ = shape.triangles;
  for (const glm::uvec2 ends : shape.segments) pieces_.emplace_back(ends, ends.y);
  if (pieces_.empty()) pieces_.emplace_back(0);
}

SolidShape::SolidShape(const sim::World& world, sim::BodyId body, bool springs_touch)
    : pieces_(world.shape(body).triangles), radius_(world.radius(body)) {
  world.copy_positions(body, points_);
  for (const glm::vec3& point : points_) bounds_.add(point, radius_);
  if (!pieces_.empty()) return;
  if (springs_touch && points_.size() > 1) {
    for (const sim::Spring& spring : world.shape(body).springs)
      pieces_.emplace_back(spring.a, spring.b, spring.b);
  } else {
    for (unsigned i = 0; i < points_.size(); ++i) pieces_.emplace_back(i);
  }
}

void SolidShape::build_tree(std::size_t node, std::size_t begin, std::size_t end) const {
  render::Bounds box;
  for (std::size_t i = begin; i < end; ++i) {
    for (int corner = 0; corner < 3; ++corner) box.add(points_[pieces_[i][corner]]);
  }
  tree_.resize(std::max(tree_.size(), node + 1));
  tree_[node] = box;
  if (end - begin <= pieces_in_a_leaf) return;
  const glm::vec3 size = box.high - box.low;
  const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
  const std::size_t middle = (begin + end) / 2;
  std::nth_element(pieces_.data() + begin, pieces_.data() + middle, pieces_.data() + end,
                   [&](glm::uvec3 a, glm::uvec3 b) { return points_[a.x][axis] < points_[b.x][axis]; });
  build_tree(2 * node + 1, begin, middle);
  build_tree(2 * node + 2, middle, end);
}

template <class Visit>
bool SolidShape::any_near(glm::dvec3 from, glm::dvec3 to, double margin, const Visit& visit) const {
  render::Bounds reach;
  for (const glm::vec3 end : {from, to}) reach.add(end, static_cast<float>(margin));
  if (!boxes_meet(reach, bounds_)) return false;
  if (tree_.empty()) build_tree(0, 0, pieces_.size());
  const auto search = [&](const auto& self, std::size_t node, std::size_t begin, std::size_t end) -> bool {
    if (!boxes_meet(reach, tree_[node])) return false;
    if (end - begin <= pieces_in_a_leaf)
      return std::any_of(pieces_.data() + begin, pieces_.data() + end, visit);
    const std::size_t middle = (begin + end) / 2;
    return self(self, 2 * node + 1, begin, middle) || self(self, 2 * node + 2, middle, end);
  };
  return search(search, 0, 0, pieces_.size());
}

std::optional<double> SolidShape::first_hit(glm::dvec3 from, glm::dvec3 to) const {
  std::optional<double> first;
  for (const glm::uvec3 piece : pieces_) {
    const glm::dvec3 a = points_[piece.x], b = points_[piece.y];
    std::optional<double> hit;
    if (is_triangle(piece)) {
      hit = piercing(from, to, a, b, points_[piece.z]);
    } else if (const sim::Closest near = closest(sim::PairKind::edge_edge, {from, to, a, b});
               near.distance < radius_) {
      hit =
          near.weights[1] - std::sqrt(radius_ * radius_ - near.distance * near.distance) / distance(from, to);
    }
    if (hit && (!first || *hit < *first)) first = hit;
  }
  return first;
}

// Whether an edge of this passes through a triangle of the other, or comes within `depth` of any of its
// pieces.
bool SolidShape::has_edge_through(const SolidShape& other, double depth) const {
  const auto meets_other = [&](glm::dvec3 from, glm::dvec3 to) {
    return other.any_near(from, to, depth, [&](glm::uvec3 piece) {
      const glm::dvec3 a = other.points_[piece.x], b = other.points_[piece.y], c = other.points_[piece.z];
      if (!is_triangle(piece)) return closest(sim::PairKind::edge_edge, {from, to, a, b}).distance < depth;
      const auto is_too_near = [&](glm::dvec3 end) {
        return closest(sim::PairKind::vertex_triangle, {end, a, b, c}).distance < depth;
      };
      return piercing(from, to, a, b, c) || (depth > 0 && (is_too_near(from) || is_too_near(to)));
    });
  };
  return std::ranges::any_of(pieces_, [&](glm::uvec3 piece) {
    const glm::dvec3 a = points_[piece.x], b = points_[piece.y], c = points_[piece.z];
    return meets_other(a, b) || (is_triangle(piece) && (meets_other(b, c) || meets_other(c, a)));
  });
}

bool SolidShape::crosses(const SolidShape& other, double slack) const {
  if (!boxes_meet(bounds_, other.bounds_)) return false;
  const double depth = std::max(radius_ + other.radius_ - slack, 0.0);
  return has_edge_through(other, depth) || other.has_edge_through(*this, depth);
}

// Each edge of a closed surface has an even number of triangles.
bool SolidShape::is_closed() const {
  if (is_closed_) return *is_closed_;
  std::vector<std::pair<unsigned, unsigned>> edges;
  for (const glm::uvec3 piece : pieces_) {
    for (int i = 0; i < 3 && is_triangle(piece); ++i)
      edges.emplace_back(std::minmax({piece[i], piece[(i + 1) % 3]}));
  }
  std::ranges::sort(edges);
  bool are_paired = !edges.empty() && edges.size() % 2 == 0;
  for (std::size_t i = 0; are_paired && i < edges.size(); i += 2) are_paired = edges[i] == edges[i + 1];
  return is_closed_.emplace(are_paired);
}

// A ray from inside leaves through an odd number of faces. It starts a little way along, so that a point on a
// face counts as inside only if it does so both ways, and it is askew, so that it meets no edge exactly.
bool SolidShape::encloses(const SolidShape& other) const {
  const auto is_inside = [&](glm::dvec3 point, glm::dvec3 heading) {
    const glm::dvec3 from = point + 1e-5 * heading, to = point + 3.0 * bounds_.radius() * heading;
    bool is_odd = false;
    any_near(from, to, 0, [&](glm::uvec3 t) {
      is_odd ^= piercing(from, to, points_[t.x], points_[t.y], points_[t.z]).has_value();
      return false;
    });
    return is_odd;
  };
  const glm::dvec3 askew(0.00137, 1, 0.00291);
  return boxes_meet(bounds_, other.bounds_) && is_closed() && is_inside(other.points_[0], askew) &&
         is_inside(other.points_[0], -askew);
}

}  // namespace kinelab::app
