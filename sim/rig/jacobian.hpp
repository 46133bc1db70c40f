#pragma once

#include <numbers>

#include "sim/rig/skeleton.hpp"

namespace kinelab::sim {

// One way in which a joint may turn.
struct Hinge {
  int joint;
  glm::dvec3 axis;  // of length 1, in the joint's own space
};

// Inverse kinematics by the Jacobian's pseudoinverse, damped only near singular poses (Chiaverini, Siciliano
// and Egeland, 1994), with a null-space term (Liégeois, 1977). The joints must have no stretch.
class JacobianIk {
 public:
  // The tip is the (0, 0, 0) of the joint `tip`. The skeleton must outlive the solver.
  JacobianIk(const Skeleton& skeleton, int tip, std::vector<Hinge> hinges);

  // One step toward the target, which never ends further from it. No joint but the first hinge's swings its
  // child further than `most_bend` from straight ahead.
  void approach(Pose& pose, glm::dvec3 target, double most_bend = std::numbers::pi);
  // Moves this share of the way toward another pose, as far as that leaves the tip still to first order.
  void prefer(Pose& pose, const Pose& preferred, double share);

  // For each hinge, the tip's velocity when it turns at 1 rad/s.
  std::vector<glm::dvec3> jacobian(const Pose& pose);
  void turn(Pose& pose, std::span<const double> angles) const;
  glm::dvec3 tip(const Pose& pose);

 private:
  void limit(Pose& pose, double most_bend) const;

  const Skeleton& skeleton_;
  int tip_;
  std::vector<Hinge> hinges_;
  std::vector<glm::dmat4> world_;
};

// The axis times the angle, the short way round.
glm::dvec3 rotation_vector(const glm::dquat& rotation);

}  // namespace kinelab::sim
