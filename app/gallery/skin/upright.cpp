#include "app/gallery/skin/upright.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

namespace kinelab::app {

namespace {

using Pair = std::array<int, 2>;

// The joints at which the limbs start.
struct Limbs {
  Pair hips, shoulders;
};

// Whether a joint is `root` or under it, for each joint.
std::vector<bool> subtree_of(const sim::Skeleton& skeleton, int root) {
  std::vector<bool> is_inside(skeleton.size());
  for (int j = root; j < skeleton.size(); ++j) {
    const int parent = skeleton.joints[j].parent;
    is_inside[j] = j == root || (parent >= 0 && is_inside[parent]);
  }
  return is_inside;
}

// A left and a right limb start at siblings with equally many joints under them. The pair nearest the root is
// the legs, and the next that is not on a leg is the arms.
std::optional<Limbs> find_limbs(const sim::Character& character) {
  const std::vector<sim::Joint>& joints = character.skeleton.joints;
  std::vector<int> sizes(joints.size()), depths(joints.size());
  for (const sim::Character::Skin& skin : character.skins) {
    for (const int joint : skin.joints) sizes[joint] = 1;
  }
  for (int j = character.skeleton.size() - 1; j >= 0; --j) {
    if (joints[j].parent >= 0) sizes[joints[j].parent] += sizes[j];
  }
  constexpr int shortest_limb = 3;
  std::map<std::pair<int, int>, int> first_of_size;  // by parent and size
  std::multimap<int, Pair> pairs;                    // by depth
  for (int j = 0; j < character.skeleton.size(); ++j) {
    if (joints[j].parent < 0) continue;
    depths[j] = depths[joints[j].parent] + 1;
    const auto [first, is_new] = first_of_size.try_emplace({joints[j].parent, sizes[j]}, j);
    if (!is_new && sizes[j] >= shortest_limb) pairs.emplace(depths[j], Pair{first->second, j});
  }
  if (pairs.empty()) return {};
  const Pair hips = pairs.begin()->second;
  const std::array legs{subtree_of(character.skeleton, hips[0]), subtree_of(character.skeleton, hips[1])};
  for (const auto& [depth, pair] : pairs) {
    const bool is_beside_legs = joints[pair[0]].parent == joints[hips[0]].parent;  // as a skirt is
    if (!is_beside_legs && !legs[0][pair[0]] && !legs[1][pair[0]]) return Limbs{hips, pair};
  }
  return {};
}

// The axis, such as "-z", that all these directions are near, or "".
std::string common_axis(std::initializer_list<glm::dvec3> directions) {
  constexpr double least_cosine = 0.82;  // 35°
  for (int axis = 0; axis < 3; ++axis) {
    for (const double sign : {1, -1}) {
      const auto is_near = [&](glm::dvec3 v) { return sign * v[axis] > least_cosine * glm::length(v); };
      if (std::ranges::all_of(directions, is_near)) return std::string(sign < 0 ? "-" : "") + "xyz"[axis];
    }
  }
  return "";
}

// The axis along which two legs and the back rise in this pose, or else all four limbs, or "".
std::string standing_axis(const sim::Skeleton& skeleton, const Limbs& limbs, const sim::Pose& pose) {
  std::vector<glm::dmat4> world;
  sim::forward_kinematics(skeleton, pose, world);
  const auto at = [&](int joint) { return sim::position_of(world[joint]); };
  const auto from_tip_to = [&](int root) {
    const std::vector<bool> is_on_limb = subtree_of(skeleton, root);
    glm::dvec3 longest(0);
    for (int j = root; j < skeleton.size(); ++j) {
      if (is_on_limb[j] && glm::distance(at(j), at(root)) > glm::length(longest)) longest = at(root) - at(j);
    }
    return longest;
  };
  const auto& [hips, shoulders] = limbs;
  const glm::dvec3 back = at(shoulders[0]) + at(shoulders[1]) - at(hips[0]) - at(hips[1]);
  const std::string of_legs = common_axis({from_tip_to(hips[0]), from_tip_to(hips[1])});
  const std::string of_back = common_axis({back});
  // With its back upright and all its limbs held out, a figure is sitting.
  const bool is_on_all_fours =
      of_back != "y" && of_legs == common_axis({from_tip_to(shoulders[0]), from_tip_to(shoulders[1])});
  return of_legs == of_back || is_on_all_fours ? of_legs : "";
}

}  // namespace

std::string guess_up(const sim::Character& character) {
  const std::optional<Limbs> limbs = find_limbs(character);
  if (!limbs) return "y";
  const sim::Skeleton& skeleton = character.skeleton;
  const std::string at_rest = standing_axis(skeleton, *limbs, skeleton.rest_pose());
  if (at_rest == "y") return "y";

  // A file may be saved in the middle of a jump or a fall, so its clips have their say.
  std::map<std::string, int> votes{{at_rest, 1}};
  constexpr std::size_t most_clips = 16;
  for (const auto& clip :
       std::span(character.animations).first(std::min(character.animations.size(), most_clips))) {
    for (const double share : {0.0, 0.3, 0.6})
      ++votes[standing_axis(skeleton, *limbs, sim::animate(character, &clip, share * clip.duration).joints)];
  }
  votes.erase("");
  std::string up = "y";
  int most = votes[up];
  for (const auto& [axis, count] : votes) {
    if (count <= most) continue;
    up = axis;
    most = count;
  }
  return up;
}

}  // namespace kinelab::app
