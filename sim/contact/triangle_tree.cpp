#include "sim/contact/triangle_tree.hpp"

#include <algorithm>
#include <bit>
#include <glm/geometric.hpp>
#include <limits>
#include <numeric>
#include <span>

namespace kinelab::sim {

namespace {

constexpr TriangleTree::Bounds no_bounds{glm::vec3(std::numeric_limits<float>::infinity()),
                                         glm::vec3(-std::numeric_limits<float>::infinity())};

TriangleTree::Bounds round_both(const TriangleTree::Bounds& a, const TriangleTree::Bounds& b) {
  return {min(a.low, b.low), max(a.high, b.high)};
}

}  // namespace

std::optional<Piercing> piercing_of(glm::dvec3 from, glm::dvec3 to, const glm::dmat3& corners) {
  const glm::dvec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  const double before = dot(from - corners[0], normal), after = dot(to - corners[0], normal);
  const double rounding = 1e-13 * length(normal) * distance(from, to);
  if (std::min(before, after) >= -rounding || std::max(before, after) <= rounding) return {};
  Piercing found{before / (before - after)};
  const glm::dvec3 point = mix(from, to, found.share);
  for (int i = 0; i < 3; ++i) {
    found.weights[i] =
        dot(cross(corners[(i + 1) % 3] - point, corners[(i + 2) % 3] - point), normal) / dot(normal, normal);
    if (found.weights[i] < 0) return {};
  }
  return found;
}

// Each node's triangles are halved across the longest side of their centres' box.
TriangleTree::TriangleTree(const TriangleMesh& mesh)
    : mesh_(mesh),
      order_(mesh.triangles.size()),
      leaf_of_(order_.size()),
      boxes_(2 * std::bit_ceil(order_.size()), no_bounds) {
  std::iota(order_.begin(), order_.end(), 0);
  std::vector<glm::vec3> centers;
  for (const std::uint32_t triangle : order_) centers.emplace_back(corners(triangle) * glm::dvec3(1 / 3.0));
  for (std::size_t size = boxes_.size() / 2; size > 1; size /= 2) {
    for (std::size_t first = 0; first + size / 2 < order_.size(); first += size) {
      const std::span own = std::span(order_).subspan(first, std::min(size, order_.size() - first));
      Bounds box = no_bounds;
      for (const std::uint32_t triangle : own) box = round_both(box, {centers[triangle], centers[triangle]});
      const glm::vec3 sides = box.high - box.low;
      const int axis = sides.x >= std::max(sides.y, sides.z) ? 0 : sides.y >= sides.z ? 1 : 2;
      std::ranges::nth_element(own, own.begin() + static_cast<std::ptrdiff_t>(size / 2), {},
                               [&](std::uint32_t i) { return std::pair(centers[i][axis], i); });
    }
  }
  for (std::size_t i = 0; i < order_.size(); ++i)
    leaf_of_[order_[i]] = static_cast<std::uint32_t>(boxes_.size() / 2 + i);
  refit();
}

void TriangleTree::refit() {
  for (std::uint32_t triangle = 0; triangle < order_.size(); ++triangle) {
    const glm::mat3 at = corners(triangle);
    boxes_[leaf_of_[triangle]] = {min(min(at[0], at[1]), at[2]), max(max(at[0], at[1]), at[2])};
  }
  for (std::size_t node = boxes_.size() / 2 - 1; node > 0; --node)
    boxes_[node] = round_both(boxes_[2 * node], boxes_[2 * node + 1]);
}

glm::dmat3 TriangleTree::corners(std::uint32_t triangle) const {
  const glm::uvec3 corner = mesh_.triangles[triangle];
  return {mesh_.positions[corner.x], mesh_.positions[corner.y], mesh_.positions[corner.z]};
}

}  // namespace kinelab::sim
