#pragma once

#include <numbers>

#include "sim/rig/skeleton.hpp"

namespace kinelab::sim {

// Aristidou and Lasenby, "FABRIK: A Fast, Iterative Solver for the Inverse Kinematics Problem", 2011.
class Fabrik {
 public:
  // `bones` is a line of transforms, each the parent of the next; `base` is the world matrix of the first
  // one's parent, and `tip` a point in the last one's space.
  Fabrik(const glm::dmat4& base, std::span<const Transform> bones, glm::dvec3 tip);

  // Pulls the tip to the target, and then the root back. No joint but the root bends beyond `most_bend`.
  void iterate(glm::dvec3 target, double most_bend = std::numbers::pi);
  // In world space: each bone's pivot, and then the tip.
  std::span<const glm::dvec3> joints() const { return joints_; }
  // Moves each of the same bones to its new joint, and turns it by the smallest rotation in world space.
  void pose(std::span<Transform> bones) const;

 private:
  std::vector<glm::dmat4> parents_;  // each bone's parent's world matrix, as it was
  std::vector<glm::dvec3> start_, joints_;
};

}  // namespace kinelab::sim
