#pragma once

#include "sim/retarget/contacts.hpp"
#include "sim/retarget/humanoid.hpp"

namespace kinelab::sim {

// The figure in a take, as a humanoid. What it gives is in the take's units, turned so that y is up.
class Performer {
 public:
  // `up` is the take's upward axis, such as "z", or "auto".
  Performer(const Take& take, Humanoid body, std::string_view up);

  // Places the joints of one of the take's poses. Each rotation is from how the joint is when the figure
  // stands in standing space.
  void observe(const Pose& pose, PlacedJoints& seen) const;
  // The axes of a bone in that pose, as bone_frames() defines them.
  glm::dquat axes_of(Role role, const PlacedJoints& seen) const;
  FootSample foot(int side, const PlacedJoints& seen) const;

  const Humanoid& body() const { return body_; }
  const glm::dquat& upright() const { return upright_; }
  glm::dvec3 up() const { return glm::conjugate(upright_) * glm::dvec3(0, 1, 0); }
  double leg_length() const { return leg_length_; }
  // How high an ankle is when its foot is flat on the floor.
  double ankle_level() const { return ankle_level_; }

 private:
  void find_floor(std::span<const PlacedJoints> samples, bool trusts_rest);

  Skeleton skeleton_;
  Humanoid body_;
  double leg_length_, ankle_level_ = 0;
  glm::dquat upright_;
  std::vector<glm::dquat> from_standing_;  // for each joint
  PerRole<glm::dquat> frames_;
  glm::dvec3 across_hips_;           // when it stands
  std::array<glm::dvec3, 2> balls_;  // from each ankle, in the foot's axes
};

}  // namespace kinelab::sim
