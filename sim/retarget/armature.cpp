#include "sim/retarget/armature.hpp"

#include <algorithm>

#include "sim/rig/turns.hpp"
#include "sim/skin/bind_pose.hpp"
#include "sim/skin/skinning.hpp"

namespace kinelab::sim {

namespace {

Armature armature_at_rest(const Skeleton& skeleton, const Pose& rest) {
  Armature armature{.tree = JointTree(skeleton)};
  for (const Joint& joint : skeleton.joints) {
    armature.names.push_back(joint.name);
    armature.meanings.push_back(read_joint_name(joint.name));
  }
  PlacedJoints placed;
  place_joints(skeleton, rest, placed);
  armature.poses.push_back(placed.places);
  return armature;
}

}  // namespace

JointTree::JointTree(const Skeleton& skeleton) : children_(skeleton.joints.size()) {
  for (const Joint& joint : skeleton.joints) {
    if (joint.parent >= 0) children_[joint.parent].push_back(size());
    parents_.push_back(joint.parent);
  }
}

bool JointTree::is_in_subtree(int joint, int top) const {
  while (joint >= 0 && joint != top) joint = parents_[joint];
  return joint >= 0;
}

int JointTree::fork_of(int a, int b) const {
  std::vector<bool> is_above_a(parents_.size());
  for (; a >= 0; a = parents_[a]) is_above_a[a] = true;
  while (b >= 0 && !is_above_a[b]) b = parents_[b];
  return b;
}

std::vector<int> JointTree::between(int top, int bottom) const {
  std::vector<int> joints;
  for (int j = bottom == top ? top : parents_[bottom]; j >= 0 && j != top; j = parents_[j])
    joints.push_back(j);
  std::ranges::reverse(joints);
  return joints;
}

std::vector<int> JointTree::subtree(int top) const {
  std::vector<int> joints, waiting{top};
  while (!waiting.empty()) {
    const std::vector<int>& below = children_[joints.emplace_back(waiting.back())];
    waiting.pop_back();
    waiting.insert(waiting.end(), below.rbegin(), below.rend());
  }
  return joints;
}

void JointTree::graft(int joint, int new_parent) {
  if (is_in_subtree(new_parent, joint)) return;
  if (parents_[joint] >= 0) std::erase(children_[parents_[joint]], joint);
  parents_[joint] = new_parent;
  if (new_parent >= 0) children_[new_parent].push_back(joint);
}

void place_joints(const Skeleton& skeleton, const Pose& pose, PlacedJoints& result) {
  thread_local std::vector<glm::dmat4> world;
  forward_kinematics(skeleton, pose, world);
  result.places.resize(world.size());
  result.rotations.resize(world.size());
  for (std::size_t j = 0; j < world.size(); ++j) {
    result.places[j] = world[j] * glm::dvec4(pose[j].origin, 1);
    result.rotations[j] = orientation_of(world[j]);
  }
}

Armature armature_of(const Take& take) {
  Armature armature = armature_at_rest(take.skeleton, take.skeleton.rest_pose());
  const int samples = std::min(take.frames, 12);
  PlacedJoints placed;
  for (int i = 0; i < samples; ++i) {
    place_joints(take.skeleton, take.pose(std::floor((i + 0.5) * take.frames / samples)), placed);
    armature.poses.push_back(placed.places);
  }
  return armature;
}

Armature armature_of(const Character& character) {
  Armature armature = armature_at_rest(character.skeleton, bind_pose(character));
  armature.flesh.resize(armature.names.size());
  armature.flesh_centers.assign(armature.names.size(), glm::dvec3(0));
  for (const BoundVertex& vertex : bound_vertices(character)) {
    for (const auto& [index, weight] : vertex.influences) {
      armature.flesh[vertex.joints[index]] += weight;
      armature.flesh_centers[vertex.joints[index]] += double{weight} * vertex.place;
    }
  }
  for (int j = 0; j < armature.tree.size(); ++j)
    armature.flesh_centers[j] =
        armature.has_flesh(j) ? armature.flesh_centers[j] / armature.flesh[j] : armature.place(j);
  return armature;
}

std::vector<BoundVertex> bound_vertices(const Character& character) {
  static constexpr Character::Influence rigid{0, 1};
  const CharacterPose pose = pose_of(character, nullptr, 0);
  std::vector<glm::dmat4> world;
  forward_kinematics(character.skeleton, pose.joints, world);
  std::vector<BoundVertex> vertices;
  for (const Character::Part& part : character.parts) {
    const std::vector<glm::vec3> places =
        posed_vertices(character, part, pose, world, SkinningMethod::linear);
    const std::size_t count = part.influences_per_vertex;
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (part.skin < 0) {
        vertices.push_back({places[i], {&rigid, 1}, {&part.joint, 1}});
      } else {
        vertices.push_back({places[i], std::span(part.influences).subspan(i * count, count),
                            character.skins[part.skin].joints});
      }
    }
  }
  return vertices;
}

}  // namespace kinelab::sim
