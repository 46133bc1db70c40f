#pragma once

#include "sim/motion/take.hpp"
#include "sim/retarget/joint_names.hpp"

namespace kinelab::sim {

// Joints in trees. Unlike a Skeleton's, they may be moved to another parent, which need not come first.
class JointTree {
 public:
  JointTree() = default;
  explicit JointTree(const Skeleton& skeleton);

  int size() const { return static_cast<int>(parents_.size()); }
  int parent(int joint) const { return parents_[joint]; }
  const std::vector<int>& children(int joint) const { return children_[joint]; }
  // A joint is in its own subtree.
  bool is_in_subtree(int joint, int top) const;
  // The lowest joint that has both in its subtree, or -1.
  int fork_of(int a, int b) const;
  // The joints below `top` and above `bottom`, from the top down.
  std::vector<int> between(int top, int bottom) const;
  // Parents first.
  std::vector<int> subtree(int top) const;

  // Does nothing if the new parent is in the joint's subtree.
  void graft(int joint, int new_parent);

 private:
  std::vector<int> parents_;
  std::vector<std::vector<int>> children_;
};

// Where a joint turns about, and how it is turned, in world space.
struct PlacedJoints {
  std::vector<glm::dvec3> places;
  std::vector<glm::dquat> rotations;
};

void place_joints(const Skeleton& skeleton, const Pose& pose, PlacedJoints& result);

// All that there is to go by in deciding which joint is which.
struct Armature {
  std::vector<std::string> names;
  std::vector<JointName> meanings;
  JointTree tree;
  // Where the joints are at rest and then, for a take, in some of its frames.
  std::vector<std::vector<glm::dvec3>> poses;
  // For a character: the sum of each joint's skin weights, and the middle of that skin at rest.
  std::vector<double> flesh;
  std::vector<glm::dvec3> flesh_centers;

  // In the last pose, since a take's rest pose may be no pose at all.
  glm::dvec3 place(int joint) const { return poses.back()[joint]; }
  double distance(int a, int b) const { return glm::distance(place(a), place(b)); }
  Meaning meaning(int joint) const { return meanings[joint].meaning; }
  bool has_flesh(int joint) const { return !flesh.empty() && flesh[joint] > 0; }
};

Armature armature_of(const Take& take);
Armature armature_of(const Character& character);

// A character's vertex in its bind pose, with what moves it.
struct BoundVertex {
  glm::dvec3 place;
  std::span<const Character::Influence> influences;
  std::span<const int> joints;  // that the influences count among
};

std::vector<BoundVertex> bound_vertices(const Character& character);

}  // namespace kinelab::sim
