#include "sim/retarget/puppet.hpp"

#include <algorithm>

#include <set>

#include "sim/retarget/bone_frames.hpp"
#include "sim/rig/turns.hpp"
#include "sim/skin/bind_pose.hpp"

namespace kinelab::sim {

Puppet::Puppet(const Character& character, Humanoid body)
    : body_(std::move(body)),
      plain_index_(character.skeleton.joints.size(), -1),
      bound_(bind_pose(character)),
      frames_(no_turn) {
  const Armature& armature = body_.armature;
  std::vector<glm::dmat4> world;
  forward_kinematics(character.skeleton, bound_, world);
  std::set<std::string> names;
  for (const int joint : joints_ = armature.tree.subtree(body_.cast(Bone::hips))) {
    const int parent = plain_.size() == 0 ? -1 : armature.tree.parent(joint);
    std::string name = armature.names[joint];
    while (!names.insert(name).second) name += '_';
    plain_index_[joint] =
        plain_.add(name, parent < 0 ? -1 : plain_index_[parent],
                   {armature.place(joint) - (parent < 0 ? glm::dvec3(0) : armature.place(parent))});
    const int own_parent = own_parents_.emplace_back(character.skeleton.joints[joint].parent);
    const glm::dmat4 above = own_parent < 0 ? glm::dmat4(1) : world[own_parent];
    // What hangs from a joint that is scaled to nothing is hidden, and may stay as it is.
    from_world_.push_back(std::isnormal(glm::determinant(above)) ? glm::inverse(above) : glm::dmat4(1));
    parent_rotations_.push_back(orientation_of(above));
    has_grafts_ |= parent >= 0 && parent != own_parent;
  }

  standing_.rotation = standing_frame(body_, armature.poses[0]);
  for (const glm::dvec3& place : armature.poses[0])
    places_.push_back(glm::conjugate(standing_.rotation) * place);
  PerRole<glm::dvec3> bends(glm::dvec3(0));
  for (const int side : both_sides) {
    for (const LimbBones& limb : {arm_bones, leg_bones})
      bends(limb[0], side) = bend_of(body_, limb, side, places_);
  }
  frames_ = bone_frames(body_, places_, bends);
  const std::vector<BoundVertex> vertices = bound_vertices(character);
  measure_legs(vertices);

  glm::dvec3 origin(center().x, 1e300, center().z);
  for (const int side : both_sides)
    origin.y = std::min(origin.y, places_[body_.cast(Bone::foot, side)].y -
                                      legs_[side].depth({no_turn, no_turn, no_turn, no_turn}));
  standing_.translation = standing_.rotation * origin;
  for (glm::dvec3& place : places_) place -= origin;
  height_ = std::max(body_.middle(Bone::upper_arm, places_).y, body_.leg_length());
  for (const BoundVertex& vertex : vertices) {
    if (plain_index_[vertex.joints[vertex.influences[0].joint]] >= 0)
      height_ = std::max(height_, (glm::conjugate(standing_.rotation) * vertex.place).y - origin.y);
  }
}

void Puppet::measure_legs(std::span<const BoundVertex> vertices) {
  for (const int side : both_sides) {
    const auto at = [&](Bone bone) { return places_[body_.cast(bone, side)]; };
    const int foot = body_.cast(Bone::foot, side), toes = body_.cast(Bone::toes, side);
    Leg& leg = legs_[side];
    leg = {.hip = at(Bone::thigh) - center(),
           .thigh = at(Bone::shin) - at(Bone::thigh),
           .shin = at(Bone::foot) - at(Bone::shin),
           .hinge = frames_(Bone::thigh, side) * glm::dvec3(0, 1, 0),
           .has_toes = toes >= 0,
           .sole = sole_of(vertices, body_.armature.tree, foot, toes, body_.armature.place(foot),
                           glm::conjugate(standing_.rotation))};
    if (leg.sole.empty()) {  // a foot with no skin is given a person's
      for (const double forward : {-0.05, 0.16})
        leg.sole.push_back({glm::dvec3(0, -0.09, forward) * leg.length(), 0});
    }
    const auto forwardness = [](const Leg::SolePoint& point) {
      return point.from_ankle.z - 2 * point.from_ankle.y;
    };
    leg.ball = leg.has_toes ? at(Bone::toes) - at(Bone::foot)
                            : std::ranges::max(leg.sole, {}, forwardness).from_ankle;
  }
}

void Puppet::to_character(const Pose& plain, Pose& result) const {
  thread_local std::vector<glm::dmat4> world;
  if (has_grafts_) forward_kinematics(plain_, plain, world);
  result = bound_;
  for (int i = 0; i < plain_.size(); ++i) {
    // How the joint is turned and where it is, if its own parent were still in the bind pose.
    glm::dquat turn = plain[i].rotation;
    std::optional<glm::dvec3> place;
    const int parent = own_parents_[i] < 0 ? -1 : plain_index_[own_parents_[i]];
    if (i == 0) {
      place = plain[0].translation;
    } else if (parent != plain_.joints[i].parent) {
      const glm::dmat4 moved = parent < 0 ? world[i] : glm::inverse(world[parent]) * world[i];
      turn = orientation_of(moved);
      place = position_of(moved) + (parent < 0 ? glm::dvec3(0) : body_.armature.place(own_parents_[i]));
    }
    Transform& own = result[joints_[i]];
    own.rotation = glm::conjugate(parent_rotations_[i]) * turn * parent_rotations_[i] * own.rotation;
    if (place) own.translation = glm::dvec3(from_world_[i] * glm::dvec4(*place, 1)) - own.origin;
  }
}

}  // namespace kinelab::sim
