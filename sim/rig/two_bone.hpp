#pragma once

#include <glm/gtc/quaternion.hpp>

namespace kinelab::sim {

// Inverse kinematics in closed form for a leg or an arm: two bones with a hinge between them.
class TwoBoneIk {
 public:
  // The bones as they lie now. The limb bends by turning the lower one anticlockwise about the unit `hinge`.
  TwoBoneIk(glm::dvec3 upper, glm::dvec3 lower, glm::dvec3 hinge);

  // How far the tip is from the root when the limb is as straight as the hinge lets it be.
  double reach() const;

  struct Turns {
    glm::dquat upper, lower;  // to apply to each bone, in the space of the arguments
  };
  // Puts the tip at `target`, measured from the root, or as near to it as the limb reaches. The hinge never
  // bends backward.
  Turns solve(glm::dvec3 target) const { return aim_at(target, bend_for(target)); }
  // Its two steps: how much more the hinge must bend, in radians, and the turns with the hinge bent by that
  // angle.
  double bend_for(glm::dvec3 target) const;
  Turns aim_at(glm::dvec3 target, double angle) const;

 private:
  glm::dvec3 upper_, lower_, hinge_;
  // When the hinge turns by θ, the tip's squared distance is mean + swing · cos(θ − straight).
  double mean_, swing_, straight_;
};

}  // namespace kinelab::sim
