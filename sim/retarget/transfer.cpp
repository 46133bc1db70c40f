#include "sim/retarget/transfer.hpp"

#include <algorithm>

#include <numbers>

#include "sim/rig/turns.hpp"

namespace kinelab::sim {

namespace {

// The joints from one role to another, each with how far along the middle of its bone is, from 0 to 1.
std::vector<std::pair<int, double>> chain_of(const Humanoid& body, Bone first, Bone last) {
  std::vector<int> joints = body.armature.tree.between(body.cast(first), body.cast(last));
  joints.insert(joints.begin(), body.cast(first));
  joints.push_back(body.cast(last));
  std::vector<double> along{0};
  for (std::size_t i = 1; i < joints.size(); ++i)
    along.push_back(along.back() + body.armature.distance(joints[i - 1], joints[i]) + 1e-100);
  std::vector<std::pair<int, double>> chain{{joints[0], 0}};
  for (std::size_t i = 1; i + 1 < joints.size(); ++i)
    chain.emplace_back(joints[i], (along[i] + along[i + 1]) / 2 / along.back());
  chain.emplace_back(joints.back(), 1);
  return chain;
}

// Whether turning the joint would move a hip, a knee or an elbow from where the limbs expect it.
bool is_inside_a_limb(const Humanoid& body, int joint) {
  const JointTree& tree = body.armature.tree;
  return std::ranges::any_of(both_sides, [&](int side) {
    return tree.is_in_subtree(body.cast(Bone::foot, side), joint) ||
           tree.is_in_subtree(body.cast(Bone::toes, side), joint) ||
           (tree.is_in_subtree(body.cast(Bone::hand, side), joint) &&
            tree.is_in_subtree(joint, body.cast(Bone::upper_arm, side)));
  });
}

// Near half a turn there is no telling which way a wrist has gone round, so the forearm takes less and less
// of it. Otherwise it would flip.
double twist_to_share(double twist) {
  return twist * (1 - glm::smoothstep(2.2, std::numbers::pi, std::abs(twist)));
}

}  // namespace

Transfer::Transfer(const Performer& performer, const Puppet& puppet, const JointMatch& match)
    : performer_(performer), puppet_(puppet), rules_(puppet.body().armature.tree.size()) {
  const Cast &source = performer.body().cast, &target = puppet.body().cast;
  for (const Role role : all_roles()) {
    const int finger =
        (static_cast<int>(role.bone) - static_cast<int>(Bone::first_finger)) / bones_of_a_finger;
    // A capture with one joint to a finger has not measured it.
    if (source[role] < 0 || target[role] < 0 ||
        (role.bone >= Bone::first_finger && source(finger_bone(finger, 1), role.side) < 0))
      continue;
    if (!drives(target[role])) rules_[target[role]] = {Rule::Kind::role, role};
  }
  for (const int side : both_sides) {  // foot locking bends the toes, even if the source has none
    if (const int toes = target(Bone::toes, side); toes >= 0 && !drives(toes))
      rules_[toes] = {Rule::Kind::follow};
  }
  spread_along(Bone::hips, Bone::chest);
  if (source(Bone::head) >= 0 && target(Bone::head) >= 0) spread_along(Bone::chest, Bone::head);
  for (const int side : both_sides) share_twist(side);
  for (const auto& [from, to] : match.extras) {
    if (is_inside_a_limb(puppet.body(), to) ||
        !puppet.body().armature.tree.is_in_subtree(to, target(Bone::hips))) {
      refused_.emplace_back(from, to);
    } else {
      rules_[to] = {.kind = Rule::Kind::blend, .from = from, .to = from};
    }
  }
  for (const int joint : match.unmoved) {
    if (!is_inside_a_limb(puppet.body(), joint)) rules_[joint] = {};
  }
}

// A back or a neck bends as the source's does at the same share of its length, however many joints each has.
void Transfer::spread_along(Bone first, Bone last) {
  const auto source = chain_of(performer_.body(), first, last);
  for (const auto& [joint, along] : chain_of(puppet_.body(), first, last)) {
    const bool carries_arms = first == Bone::chest && puppet_.body().armature.tree.is_in_subtree(
                                                          puppet_.body().cast(Bone::hand), joint);
    if (drives(joint) || carries_arms || is_inside_a_limb(puppet_.body(), joint)) continue;
    std::size_t next = 1;
    while (next + 1 < source.size() && source[next].second < along) ++next;
    const double span = std::max(source[next].second - source[next - 1].second, 1e-9);
    rules_[joint] = {.kind = Rule::Kind::blend,
                     .from = source[next - 1].first,
                     .to = source[next].first,
                     .share = std::min((along - source[next - 1].second) / span, 1.0)};
  }
}

// Skin that takes a whole twist at one joint is wrung thin there. So the forearm takes some, and each twist
// bone more, the nearer it is to the wrist.
void Transfer::share_twist(int side) {
  const Armature& armature = puppet_.body().armature;
  const int forearm = puppet_.body().cast(Bone::forearm, side), hand = puppet_.body().cast(Bone::hand, side);
  const glm::dvec3 bone = puppet_.place(hand) - puppet_.place(forearm), axis = glm::normalize(bone);
  rules_[forearm].share = 0.5;
  rules_[forearm].axis = axis;
  for (const int joint : armature.tree.subtree(forearm)) {
    const int parent = armature.tree.parent(joint);
    const glm::dvec3 from_elbow = (puppet_.place(joint) - puppet_.place(forearm)) / glm::length(bone);
    const double along = glm::dot(from_elbow, axis);
    if (drives(joint) || armature.tree.is_in_subtree(joint, hand) || !drives(parent) ||
        !armature.has_flesh(joint) || armature.meaning(joint) == Meaning::other ||
        glm::length(across(from_elbow, axis)) > 0.12 || along < 0.15 || along > 1.05)
      continue;
    const bool carries_hand = armature.tree.is_in_subtree(hand, joint);
    rules_[joint] = {
        .kind = Rule::Kind::twist,
        .role = {Bone::forearm, side},
        .share = std::min(along + 0.2, 0.9),
        .axis = carries_hand ? direction_of(puppet_.place(hand) - puppet_.place(joint), axis) : axis};
    rules_[forearm].share = 0.2;
  }
}

void Transfer::find_turns(const PlacedJoints& seen, std::vector<glm::dquat>& turns) const {
  const JointTree& tree = puppet_.body().armature.tree;
  const auto turn_of = [&](Role role) {
    return performer_.axes_of(role, seen) * glm::conjugate(puppet_.axes_of(role));
  };
  turns.resize(rules_.size());
  std::array<double, 2> wrist_twists{};
  for (const int joint : puppet_.joints()) {
    const Rule& rule = rules_[joint];
    const int parent = tree.parent(joint), side = rule.role.side;
    if (rule.kind == Rule::Kind::rigid || rule.kind == Rule::Kind::follow) {
      turns[joint] = turns[parent];
    } else if (rule.kind == Rule::Kind::blend) {
      turns[joint] = glm::slerp(seen.rotations[rule.from], seen.rotations[rule.to], rule.share);
    } else if (rule.kind == Rule::Kind::twist) {
      turns[joint] =
          turns[parent] * glm::angleAxis((rule.share - rules_[parent].share) * wrist_twists[side], rule.axis);
    } else if (rule.role.bone == Bone::forearm) {
      const glm::dquat untwisted =
          rotation_between(turns[parent] * rule.axis, turn_of(rule.role) * rule.axis) * turns[parent];
      wrist_twists[side] =
          twist_to_share(twist_about(rule.axis, glm::conjugate(untwisted) * turn_of({Bone::hand, side})));
      turns[joint] = untwisted * glm::angleAxis(rule.share * wrist_twists[side], rule.axis);
    } else {
      turns[joint] = turn_of(rule.role);
    }
  }
}

}  // namespace kinelab::sim
