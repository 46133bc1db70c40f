#pragma once

#include "sim/retarget/humanoid.hpp"
#include "sim/retarget/leg.hpp"

namespace kinelab::sim {

// A character as a humanoid to be posed, in its own space and units.
class Puppet {
 public:
  Puppet(const Character& character, Humanoid body);

  const Humanoid& body() const { return body_; }
  // The hips and all that hangs from them, as a BVH file would have it: one tree, with no scales, in which no
  // rotations at all give the bind pose. Motions are made for this.
  const Skeleton& plain_skeleton() const { return plain_; }
  // For each of its joints, the character's.
  std::span<const int> joints() const { return joints_; }
  // The character's own transforms for one of its poses.
  void to_character(const Pose& plain, Pose& result) const;

  // From standing space, whose origin is on the ground under the hips, to the character's.
  const Transform& standing() const { return standing_; }
  // In standing space and the bind pose:
  glm::dvec3 place(int joint) const { return places_[joint]; }
  glm::dvec3 center() const { return body_.middle(Bone::thigh, places_); }
  double height() const { return height_; }
  const glm::dquat& axes_of(Role role) const { return frames_[role]; }
  const std::array<Leg, 2>& legs() const { return legs_; }

 private:
  void measure_legs(std::span<const BoundVertex> vertices);

  Humanoid body_;
  Skeleton plain_;
  std::vector<int> joints_, plain_index_;  // each the other's inverse; a joint outside the body has -1
  std::vector<int> own_parents_;           // as the character has them
  Pose bound_;
  std::vector<glm::dmat4> from_world_;  // to the space of each joint's own parent, in the bind pose
  std::vector<glm::dquat> parent_rotations_;
  bool has_grafts_ = false;
  Transform standing_;
  std::vector<glm::dvec3> places_;
  PerRole<glm::dquat> frames_;
  std::array<Leg, 2> legs_;
  double height_ = 0;
};

}  // namespace kinelab::sim
