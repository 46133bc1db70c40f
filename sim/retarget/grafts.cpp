#include "sim/retarget/grafts.hpp"

#include <algorithm>

#include "sim/rig/turns.hpp"

namespace kinelab::sim {

namespace {

// Of Rigify's several skeletons, only the one whose names start with DEF- moves the skin.
void keep_deforming_bones(Armature& armature) {
  const auto deforms = [](const std::string& name) { return name.starts_with("DEF-"); };
  if (std::ranges::count_if(armature.names, deforms) < 12) return;
  for (int j = 0; j < armature.tree.size(); ++j) {
    if (!deforms(armature.names[j])) {
      armature.meanings[j].meaning = Meaning::other;
      continue;
    }
    int above = armature.tree.parent(j);
    while (above >= 0 && !deforms(armature.names[above])) above = armature.tree.parent(above);
    if (above != armature.tree.parent(j)) armature.tree.graft(j, above);
  }
}

// The first joint of one of these meanings, the earlier meanings and those with skin first; or -1.
int first_named(const Armature& armature, std::initializer_list<Meaning> meanings, int side) {
  for (const bool needs_flesh : {true, false}) {
    for (const Meaning meaning : meanings) {
      for (int j = 0; j < armature.tree.size(); ++j) {
        if (armature.meaning(j) == meaning && armature.meanings[j].side == side &&
            (!needs_flesh || armature.has_flesh(j)))
          return j;
      }
    }
  }
  return -1;
}

Cast cast_by_names(const Armature& armature, const Cast& given) {
  using enum Meaning;
  Cast cast;
  cast(Bone::hips) = first_named(armature, {hips, spine}, -1);
  cast(Bone::head) = first_named(armature, {head}, -1);
  for (const int side : both_sides) {
    cast(Bone::clavicle, side) = first_named(armature, {clavicle, shoulder}, side);
    cast(Bone::upper_arm, side) = first_named(armature, {upper_arm, arm}, side);
    cast(Bone::forearm, side) = first_named(armature, {forearm}, side);
    cast(Bone::hand, side) = first_named(armature, {hand}, side);
    cast(Bone::thigh, side) = first_named(armature, {thigh}, side);
    cast(Bone::shin, side) = first_named(armature, {shin, leg}, side);
    cast(Bone::foot, side) = first_named(armature, {foot}, side);
    cast(Bone::toes, side) = first_named(armature, {toes}, side);
  }
  // Where the user has overruled the names, they are no guide to that limb.
  for (const LimbBones& limb : {arm_bones, leg_bones}) {
    const auto is_overruled = [&](Bone bone) {
      return std::ranges::any_of(both_sides, [&](int side) {
        return given(bone, side) >= 0 && given(bone, side) != cast(bone, side);
      });
    };
    if (std::ranges::none_of(limb, is_overruled)) continue;
    for (const int side : both_sides) {
      for (const Bone bone : limb) cast(bone, side) = -1;
      cast(limb == arm_bones ? Bone::clavicle : Bone::toes, side) = -1;
    }
  }
  for (const Role role : all_roles()) {
    if (given[role] >= 0) cast[role] = given[role];
  }
  return cast;
}

}  // namespace

void graft_by_names(Armature& armature, const Cast& given) {
  keep_deforming_bones(armature);
  JointTree& tree = armature.tree;
  const Cast cast = cast_by_names(armature, given);
  const auto join = [&](int joint, int parent) {
    if (joint >= 0 && parent >= 0 && !tree.is_in_subtree(joint, parent)) tree.graft(joint, parent);
  };
  for (const int side : both_sides) {
    for (const auto& [bone, parent] : {std::pair{Bone::upper_arm, Bone::clavicle},
                                       {Bone::forearm, Bone::upper_arm},
                                       {Bone::hand, Bone::forearm},
                                       {Bone::shin, Bone::thigh},
                                       {Bone::foot, Bone::shin},
                                       {Bone::toes, Bone::foot}}) {
      if (bone == Bone::upper_arm && given(parent, side) >= 0) continue;  // a clavicle must fit the arm
      if (bone != Bone::toes || given(bone, side) < 0) join(cast(bone, side), cast(parent, side));
    }
  }

  const int hips = cast(Bone::hips);
  if (hips < 0 || cast(Bone::thigh) < 0 || cast(Bone::shin) < 0) return;
  const double thigh = armature.distance(cast(Bone::thigh), cast(Bone::shin));
  // What hangs beside the hips from a joint close to them is part of the body already.
  const auto is_adrift = [&](int joint) {
    const int fork = tree.fork_of(joint, hips);
    return fork < 0 || armature.distance(fork, hips) > 0.8 * thigh;
  };
  std::vector<int> back;
  for (int j = 0; j < tree.size(); ++j) {
    const Meaning meaning = armature.meaning(j);
    if (j != hips && armature.meanings[j].side < 0 &&
        (meaning == Meaning::spine || meaning == Meaning::neck || j == cast(Bone::head) ||
         j == cast(Bone::chest)))
      back.push_back(j);
  }
  std::ranges::stable_sort(back, {}, [&](int joint) { return armature.distance(joint, hips); });
  for (std::size_t i = 0; i < back.size(); ++i) {
    if (is_adrift(back[i])) join(back[i], i == 0 ? hips : back[i - 1]);
  }
  for (const int side : both_sides) {
    if (cast(Bone::thigh, side) >= 0 && is_adrift(cast(Bone::thigh, side)))
      join(cast(Bone::thigh, side), hips);
  }
  if (cast(Bone::upper_arm, 0) < 0 || cast(Bone::upper_arm, 1) < 0) return;
  const glm::dvec3 shoulders =
      (armature.place(cast(Bone::upper_arm, 0)) + armature.place(cast(Bone::upper_arm, 1))) / 2.0;
  int chest = cast(Bone::chest);
  for (const int joint : back) {
    if (cast(Bone::chest) < 0 &&
        armature.distance(joint, hips) < 0.9 * glm::distance(shoulders, armature.place(hips)))
      chest = joint;
  }
  for (const int side : both_sides) {
    const int top =
        cast(Bone::clavicle, side) >= 0 ? cast(Bone::clavicle, side) : cast(Bone::upper_arm, side);
    if (std::ranges::none_of(back, [&](int joint) { return tree.is_in_subtree(top, joint); }))
      join(top, chest);
  }
}

void graft_strays(Armature& armature, const Cast& cast) {
  JointTree& tree = armature.tree;
  const int hips = cast(Bone::hips);
  const double thigh = armature.distance(cast(Bone::thigh), cast(Bone::shin));
  std::vector<int> body = tree.subtree(hips);
  std::erase_if(body, [&](int joint) { return !armature.has_flesh(joint); });
  for (int stray = 0; stray < tree.size(); ++stray) {
    if (!armature.has_flesh(stray) || tree.is_in_subtree(stray, hips) || tree.is_in_subtree(hips, stray))
      continue;
    int nearest = -1;
    double least = 0.8 * thigh;
    for (const int joint : body) {
      // A bone runs from its joint through the middle of its skin, and as far again.
      const glm::dvec3 from = armature.place(joint), to_center = armature.flesh_centers[joint] - from;
      const glm::dvec3 to_stray = armature.flesh_centers[stray] - from, along = direction_of(to_center);
      const double distance = glm::distance(
          to_stray, along * std::clamp(glm::dot(to_stray, along), 0.0, 2 * glm::length(to_center)));
      if (distance >= least) continue;
      least = distance;
      nearest = joint;
    }
    if (nearest >= 0) tree.graft(stray, nearest);
  }
}

}  // namespace kinelab::sim
