#include "sim/retarget/humanoid.hpp"

#include <algorithm>

#include "sim/core/require.hpp"
#include "sim/io/text.hpp"
#include "sim/retarget/fingers.hpp"
#include "sim/retarget/grafts.hpp"
#include "sim/retarget/limb_search.hpp"
#include "sim/rig/turns.hpp"

namespace kinelab::sim {

namespace {

bool names_agree(const Armature& armature, const LimbPair& pair, const LimbBones& bones) {
  return std::ranges::all_of(pair, [&](const LimbJoints& limb) {
    return name_score(armature.meaning(limb[0]), bones[0]) > 0 &&
           name_score(armature.meaning(limb[1]), bones[1]) > 0;
  });
}

// A person may sit or crawl all through a clip, but then stands in the rest pose or has a person's names.
void require_upright(const Armature& armature, const FourLimbs& limbs, bool is_named) {
  bool is_on_all_fours = true;
  for (const std::vector<glm::dvec3>& places : armature.poses) {
    const glm::dvec3 hips = middle_of(limbs.legs, 0, places), shoulders = middle_of(limbs.arms, 0, places);
    const glm::dvec3 legs = middle_of(limbs.legs, 2, places) - hips;
    if (angle_between(legs, hips - shoulders) < glm::radians(40.0)) return;
    if (&places == armature.poses.data())
      is_on_all_fours =
          angle_between(legs, middle_of(limbs.arms, 2, places) - shoulders) < glm::radians(60.0);
  }
  if (is_on_all_fours) throw NotHumanoid("it stands on all fours");
  if (!is_named) throw NotHumanoid("it has no legs in line with its back");
}

// Above 0 if the user has said that the first of the pair is the left, and below 0 if the right.
int given_order(const LimbPair& pair, const LimbBones& bones, const Cast& given) {
  int votes = 0;
  for (int i = 0; i < 3; ++i) {
    for (const int side : both_sides)
      votes += (given(bones[i], side) == pair[side][i]) - (given(bones[i], side) == pair[1 - side][i]);
  }
  return votes;
}

// Above 0 if the first leg is the left. Toes and knees point forward, which outweighs names that say
// otherwise.
double order_of_legs(const Armature& armature, const FourLimbs& limbs) {
  double votes = 0;
  for (const std::vector<glm::dvec3>& places : armature.poses) {
    const glm::dvec3 across_hips = direction_of(places[limbs.legs[0][0]] - places[limbs.legs[1][0]]);
    for (const auto& [hip, knee, ankle] : limbs.legs) {
      const glm::dvec3 thigh = direction_of(places[knee] - places[hip]),
                       shin = direction_of(places[ankle] - places[knee]);
      glm::dvec3 foot(0);
      for (const int joint : armature.tree.subtree(ankle))
        foot += (armature.has_flesh(joint) ? armature.flesh_centers[joint] : places[joint]) - places[ankle];
      const glm::dvec3 forward = glm::cross(shin, across_hips);
      votes += 2 * glm::dot(glm::cross(thigh, shin), across_hips) + glm::dot(direction_of(foot), forward) +
               0.02 * forward.z;  // glTF's characters face +z
    }
  }
  const int side = armature.meanings[limbs.legs[0][0]].side;
  return votes / static_cast<double>(armature.poses.size()) + (side < 0 ? 0 : side == 0 ? 0.5 : -0.5);
}

// Above 0 if the first arm is on the side of the first leg.
double order_of_arms(const Armature& armature, const FourLimbs& limbs) {
  double votes = 0;
  for (const std::vector<glm::dvec3>& places : armature.poses)
    votes += glm::dot(places[limbs.arms[0][0]] - places[limbs.arms[1][0]],
                      places[limbs.legs[0][0]] - places[limbs.legs[1][0]]);
  return votes;
}

void cast_limbs(const Armature& armature, FourLimbs limbs, const Cast& given, Cast& cast) {
  if (order_of_legs(armature, limbs) < 0) std::swap(limbs.legs[0], limbs.legs[1]);
  if (order_of_arms(armature, limbs) < 0) std::swap(limbs.arms[0], limbs.arms[1]);
  for (auto [pair, bones] : {std::pair{limbs.arms, arm_bones}, {limbs.legs, leg_bones}}) {
    if (given_order(pair, bones, given) < 0) std::swap(pair[0], pair[1]);
    for (const int side : both_sides) {
      for (int i = 0; i < 3; ++i) cast(bones[i], side) = pair[side][i];
    }
  }
}

// Where the legs and the back part, or above that if the pelvis is there: Biped hangs its legs from the
// spine.
int hips_joint(const Humanoid& body) {
  const Armature& armature = body.armature;
  const JointTree& tree = armature.tree;
  int hips = tree.fork_of(tree.fork_of(body.cast(Bone::thigh, 0), body.cast(Bone::thigh, 1)),
                          body.cast(Bone::chest));
  const glm::dvec3 center = body.middle(Bone::thigh, armature.poses.back());
  for (int above = tree.parent(hips); above >= 0 && armature.meaning(hips) != Meaning::hips;
       above = tree.parent(above)) {
    const bool is_pelvis = armature.meaning(above) == Meaning::hips || armature.has_flesh(above);
    if (!is_pelvis || glm::distance(armature.place(above), center) > 0.3 * body.leg_length()) break;
    hips = above;
  }
  return hips;
}

// Climbs from the chest along the middle of the body, until the line of joints forks or ends.
int head_joint(const Humanoid& body) {
  const Armature& armature = body.armature;
  const JointTree& tree = armature.tree;
  const int chest = body.cast(Bone::chest);
  for (const int joint : tree.subtree(chest)) {
    if (joint != chest && armature.meaning(joint) == Meaning::head) return joint;
  }
  const int fork = tree.fork_of(body.cast(Bone::upper_arm, 0), body.cast(Bone::upper_arm, 1));
  const glm::dvec3 shoulders = body.middle(Bone::upper_arm, armature.poses.back());
  const glm::dvec3 trunk = shoulders - body.middle(Bone::thigh, armature.poses.back());
  const glm::dvec3 up = direction_of(trunk), top_of_neck = shoulders + 0.25 * trunk;
  int head = -1;
  double nearest = 0.5 * glm::length(trunk);
  for (const int branch : tree.children(fork)) {
    const auto leads_to = [&](Bone bone, int side) {
      return tree.is_in_subtree(body.cast(bone, side), branch);
    };
    if (leads_to(Bone::upper_arm, 0) || leads_to(Bone::upper_arm, 1) || leads_to(Bone::thigh, 0) ||
        leads_to(Bone::thigh, 1) || armature.meaning(branch) == Meaning::other)
      continue;
    for (const int joint : tree.subtree(branch)) {
      const double distance = glm::distance(armature.place(joint), top_of_neck);
      if (distance >= nearest || armature.names[branch].empty()) continue;
      nearest = distance;
      head = branch;
    }
  }
  while (head >= 0 && tree.children(head).size() == 1) {
    const int next = tree.children(head)[0];
    // The last joint only marks the top of the head, unless it has skin and the one before is still in the
    // neck.
    const bool is_above_neck = glm::dot(armature.place(head) - shoulders, up) > 0.25 * glm::length(trunk);
    const bool is_tip = tree.children(next).empty() && (!armature.has_flesh(next) || is_above_neck);
    if (is_tip || glm::dot(armature.place(next) - armature.place(head), up) < 0) break;
    head = next;
  }
  return head;
}

// The longest of the bones that lead from the fork of the arms to one of them.
int clavicle_joint(const Humanoid& body, int side) {
  const JointTree& tree = body.armature.tree;
  const int fork = tree.fork_of(body.cast(Bone::upper_arm, 0), body.cast(Bone::upper_arm, 1));
  int clavicle = -1;
  double longest = 0;
  for (int j = body.cast(Bone::upper_arm, side); tree.parent(j) != fork; j = tree.parent(j)) {
    const Meaning meaning = body.armature.meaning(tree.parent(j));
    const double length =
        body.armature.distance(j, tree.parent(j)) * (meaning == Meaning::clavicle ? 100 : 1);
    if (length <= longest) continue;
    longest = length;
    clavicle = tree.parent(j);
  }
  return clavicle;
}

// The joint of the foot that is nearest to where a ball would be.
int toes_joint(const Humanoid& body, int side) {
  const Armature& armature = body.armature;
  const int foot = body.cast(Bone::foot, side);
  int toes = -1;
  double best = -1e300;
  for (const int joint : armature.tree.subtree(foot)) {
    const double length = armature.distance(foot, joint) / body.leg_length();
    const Meaning meaning = armature.meaning(joint);
    if (length < 0.06 || length > 0.6 || armature.names[joint].empty() || meaning == Meaning::other) continue;
    const double score = (meaning == Meaning::toes ? 1 : 0) +
                         (armature.tree.children(joint).empty() ? 0 : 0.2) - std::abs(length - 0.17);
    if (score <= best) continue;
    best = score;
    toes = joint;
  }
  return toes;
}

// Gives the roles that the search does not decide to the joints that the user chose, and checks the others.
void obey(const Cast& given, Humanoid& body) {
  const JointTree& tree = body.armature.tree;
  Cast& cast = body.cast;
  for (const Role role : all_roles()) {
    const int joint = given[role];
    if (joint < 0 || joint == cast[role]) continue;
    const auto is_below = [&](Bone bone, int side = 0) {
      return joint != cast(bone, side) && tree.is_in_subtree(joint, cast(bone, side));
    };
    const auto is_above = [&](Bone bone, int side = 0) {
      return joint != cast(bone, side) && tree.is_in_subtree(cast(bone, side), joint);
    };
    const auto must = [&](bool holds, std::string_view where) {
      require(holds, "map: {} cannot be the {}, which must be {}", in_quotes(body.armature.names[joint]),
              role.name(), where);
    };
    if (role.bone == Bone::hips) {
      must(is_above(Bone::thigh, 0) && is_above(Bone::thigh, 1), "above both legs");
      if (is_below(Bone::hips)) continue;  // a pelvis that carries the legs alone moves with the hips
    } else if (role.bone == Bone::chest) {
      must(is_below(Bone::hips) && is_above(Bone::upper_arm, 0) && is_above(Bone::upper_arm, 1),
           "between the hips and both arms");
    } else if (role.bone == Bone::head) {
      const auto is_on_arm = [&](int side) {
        return is_above(Bone::hand, side) || is_below(Bone::upper_arm, side);
      };
      must(is_below(Bone::chest) && !is_on_arm(0) && !is_on_arm(1), "on a branch of its own from the chest");
    } else if (role.bone == Bone::clavicle) {
      must(is_above(Bone::upper_arm, role.side) && !is_above(Bone::upper_arm, 1 - role.side),
           "between the chest and that arm");
    } else if (role.bone == Bone::toes) {
      must(is_below(Bone::foot, role.side), "on that foot");
    } else if (role.bone >= Bone::first_finger) {
      must(is_below(Bone::hand, role.side), "on that hand");
      if (const std::optional<Role> earlier = cast.role_of(joint)) cast[*earlier] = -1;
    } else {
      must(false, "one of three joints in a row, on a limb that has a twin; map the limb's other joints too");
    }
    cast[role] = joint;
  }
}

}  // namespace

double Humanoid::leg_length() const {
  double sum = 0;
  for (const int side : both_sides)
    sum += armature.distance(cast(Bone::thigh, side), cast(Bone::shin, side)) +
           armature.distance(cast(Bone::shin, side), cast(Bone::foot, side));
  return sum / 2;
}

Humanoid find_humanoid(Armature armature, const Cast& given) {
  graft_by_names(armature, given);
  const std::optional<FourLimbs> limbs = find_limbs(armature, given);
  if (!limbs) throw NotHumanoid("it has no two arms and two legs, of three joints each");
  const bool is_named =
      names_agree(armature, limbs->arms, arm_bones) && names_agree(armature, limbs->legs, leg_bones);
  if (given_order(limbs->arms, arm_bones, given) == 0 && given_order(limbs->legs, leg_bones, given) == 0)
    require_upright(armature, *limbs, is_named);

  Humanoid body{std::move(armature), {}, is_named};
  const JointTree& tree = body.armature.tree;
  Cast& cast = body.cast;
  cast_limbs(body.armature, *limbs, given, cast);
  int& chest = cast(Bone::chest);
  chest = tree.fork_of(cast(Bone::upper_arm, 0), cast(Bone::upper_arm, 1));
  while (body.armature.meaning(chest) == Meaning::neck && tree.parent(chest) >= 0)
    chest = tree.parent(chest);  // Biped's
  cast(Bone::hips) = hips_joint(body);
  cast(Bone::head) = head_joint(body);
  for (const int side : both_sides) {
    cast(Bone::clavicle, side) = clavicle_joint(body, side);
    cast(Bone::toes, side) = toes_joint(body, side);
  }
  graft_strays(body.armature, cast);
  for (const int side : both_sides) cast_fingers(body.armature, side, cast);
  obey(given, body);
  return body;
}

}  // namespace kinelab::sim
