#include "sim/io/polygon.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

namespace kinelab::sim {

namespace {

// An ear is a convex corner whose triangle holds no other corner. Every simple polygon has one, and cutting
// it off leaves a simple polygon (Meisters's two-ears theorem).
class EarClipper {
 public:
  explicit EarClipper(std::span<const glm::dvec3> corners) : corners_(corners) {
    for (unsigned i = 0; i < corners.size(); ++i) {
      ring_.push_back({i});
      normal_ += glm::cross(corners[i] - corners[0], corners[(i + 1) % corners.size()] - corners[0]);
    }
    if (glm::length(normal_) > 0) normal_ = glm::normalize(normal_);
    for (std::size_t i = 0; i < ring_.size(); ++i) grade(i);
  }

  std::vector<glm::uvec3> clip() {
    std::vector<glm::uvec3> triangles;
    while (ring_.size() > 3) {
      // A near tie goes to the second corner, so that rounding does not choose a square's diagonal.
      std::size_t best = 1;
      for (std::size_t i = 0; i < ring_.size(); ++i) {
        if (std::pair(ring_[i].fit, 1.001 * ring_[i].cut) < std::pair(ring_[best].fit, ring_[best].cut))
          best = i;
      }
      triangles.push_back(triangle_at(best));
      ring_.erase(ring_.begin() + static_cast<std::ptrdiff_t>(best));
      grade(best % ring_.size());
      grade((best + ring_.size() - 1) % ring_.size());
    }
    triangles.push_back(triangle_at(1));
    return triangles;
  }

 private:
  // Only a polygon that crosses itself or has no area ever runs out of ears.
  enum class Fit { ear, ear_with_a_sliver, no_ear };
  struct Corner {
    unsigned index;
    Fit fit = Fit::no_ear;
    double cut = 0;  // the length of the diagonal that would cut it off; a short one makes plump triangles
  };

  glm::uvec3 triangle_at(std::size_t i) const {
    return {ring_[(i + ring_.size() - 1) % ring_.size()].index, ring_[i].index,
            ring_[(i + 1) % ring_.size()].index};
  }

  // Twice the area, positive if the three go round as the polygon does.
  double turn(glm::dvec3 a, glm::dvec3 b, glm::dvec3 c) const {
    return glm::dot(glm::cross(b - a, c - a), normal_);
  }

  void grade(std::size_t i) {
    const glm::uvec3 triangle = triangle_at(i);
    const glm::dvec3 a = corners_[triangle.x], b = corners_[triangle.y], c = corners_[triangle.z];
    const double cut = glm::distance(a, c);
    const double rounding = 1e-10 * cut * cut;
    const double sliver = 1e-3 * cut * cut;
    // The least turn between the diagonal and a corner: the ear's own tip, or one that faces it.
    double clearance = turn(a, b, c);
    for (const Corner& other : ring_) {
      if (clearance <= rounding) break;
      const glm::dvec3 p = corners_[other.index];
      if (p != a && p != b && p != c && turn(a, b, p) >= -rounding && turn(b, c, p) >= -rounding)
        clearance = std::min(clearance, turn(a, c, p));
    }
    ring_[i].fit = clearance > sliver     ? Fit::ear
                   : clearance > rounding ? Fit::ear_with_a_sliver
                                          : Fit::no_ear;
    ring_[i].cut = cut;
  }

  std::span<const glm::dvec3> corners_;
  std::vector<Corner> ring_;  // those not yet cut off
  glm::dvec3 normal_{0};
};

}  // namespace

std::vector<glm::uvec3> triangulate(std::span<const glm::dvec3> corners) {
  if (corners.size() < 3) return {};
  if (corners.size() == 3) return {{0, 1, 2}};
  return EarClipper(corners).clip();
}

}  // namespace kinelab::sim
