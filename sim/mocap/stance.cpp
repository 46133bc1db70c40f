#include "sim/mocap/stance.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "sim/rig/up_axis.hpp"

namespace kinelab::sim {

namespace {

constexpr std::string_view axes[] = {"y", "z", "x", "-y", "-z", "-x"};  // the commonest first

JointPlaces places_in(const Skeleton& skeleton, const Pose& pose) {
  std::vector<glm::dmat4> world;
  forward_kinematics(skeleton, pose, world);
  JointPlaces places;
  for (const glm::dmat4& joint : world) places.push_back(position_of(joint));
  return places;
}

// Limbs come as twins: two branches of one joint that have as many joints and reach as far. The legs are the
// long twins that are nearest to the root.
std::optional<Legs> find_legs(const Skeleton& skeleton) {
  struct Branch {
    int tip = -1, joints = 1;
    double reach = 0;  // along the bones to the tip
  };
  std::vector<Branch> branches(skeleton.joints.size());
  std::map<std::pair<int, int>, Branch> sibling;  // by parent and number of joints
  std::vector<std::pair<Legs, double>> twins;     // with their reach
  double longest = 0;
  for (int j = skeleton.size() - 1; j >= 0; --j) {
    const int parent = skeleton.joints[j].parent;
    if (parent < 0) continue;
    Branch& branch = branches[j];
    if (branch.tip < 0) branch.tip = j;
    branch.reach += glm::length(skeleton.joints[j].rest.translation);
    branches[parent].joints += branch.joints;
    if (branch.reach > branches[parent].reach)
      branches[parent] = {branch.tip, branches[parent].joints, branch.reach};
    Branch& other = sibling[{parent, branch.joints}];
    if (branch.joints >= 2 && std::abs(branch.reach - other.reach) < 0.1 * branch.reach) {
      twins.push_back({{parent, branch.tip, other.tip}, branch.reach});
      longest = std::max(longest, branch.reach);
    } else if (branch.reach > other.reach) {
      other = branch;
    }
  }
  std::vector<int> depths;
  for (const Joint& joint : skeleton.joints)
    depths.push_back(joint.parent < 0 ? 0 : depths[joint.parent] + 1);
  std::optional<Legs> legs;
  for (const auto& [pair, reach] : twins) {
    if (reach > 0.6 * longest && (!legs || depths[pair.fork] < depths[legs->fork])) legs = pair;
  }
  return legs;
}

// One pose, with an axis taken as up. Heights are in the figure's longest sides.
struct View {
  bool stands;
  double lowest;
};

View view_of(const JointPlaces& places, int hips, const std::optional<Legs>& legs, std::string_view up) {
  const glm::dmat3 turn = upright_turn(up);
  glm::dvec3 low(1e300), high(-1e300);
  for (const glm::dvec3& place : std::span(places).subspan(hips)) {
    low = glm::min(low, turn * place);
    high = glm::max(high, turn * place);
  }
  const double size = std::max({high.x - low.x, high.y - low.y, high.z - low.z, 1e-300});
  if (!legs) return {high.y - low.y == size, low.y / size};
  const auto rises = [](glm::dvec3 v) { return v.y > std::max(std::abs(v.x), std::abs(v.z)); };
  const glm::dvec3 feet = turn * (places[legs->left_foot] + places[legs->right_foot]) / 2.0;
  return {rises(turn * places[legs->fork] - feet) && rises((low + high) / 2.0 - feet), low.y / size};
}

// What the whole clip says for one axis. Each number is a share of the frames.
struct Evidence {
  std::string_view up;
  double stands = 0;
  double stands_on_floor = 0;
  double rests_on_floor = 0;  // whether it stands or lies
  bool keeps_its_level = false;
  bool stands_in_rest_pose = false;
};

std::vector<Evidence> gather_evidence(std::span<const JointPlaces> samples, const JointPlaces& rest, int hips,
                                      const std::optional<Legs>& legs) {
  const double share = 1.0 / static_cast<double>(samples.size());
  std::vector<Evidence> all;
  for (const std::string_view up : axes) {
    Evidence evidence{.up = up, .stands_in_rest_pose = view_of(rest, hips, legs, up).stands};
    std::vector<double> levels;  // of the hips
    for (const JointPlaces& places : samples) {
      const View view = view_of(places, hips, legs, up);
      evidence.stands += view.stands ? share : 0;
      evidence.stands_on_floor += view.stands && std::abs(view.lowest) < 0.1 ? share : 0;
      evidence.rests_on_floor += view.lowest > -0.03 && view.lowest < 0.1 ? share : 0;
      levels.push_back((upright_turn(up) * places[hips]).y);
    }
    std::ranges::sort(levels);
    const double leg = legs ? glm::distance(samples[0][legs->fork], samples[0][legs->left_foot]) : 0;
    evidence.keeps_its_level = levels[levels.size() * 3 / 4] - levels[levels.size() / 4] < leg;
    all.push_back(evidence);
  }
  return all;
}

}  // namespace

std::vector<JointPlaces> sample_places(const MotionClip& clip) {
  const int count = std::min(clip.frames, 64);
  std::vector<JointPlaces> samples;
  samples.reserve(count);
  for (int i = 0; i < count; ++i)
    samples.push_back(places_in(clip.skeleton, clip.pose(std::floor((i + 0.5) * clip.frames / count))));
  return samples;
}

int find_hips(const MotionClip& clip) {
  const std::vector<Joint>& joints = clip.skeleton.joints;
  const auto slides = [&](int joint) {
    return std::ranges::any_of(clip.channels, [&](const MotionClip::Channel& channel) {
      return channel.joint == joint && channel.kind == MotionClip::Channel::Kind::ty;
    });
  };
  // It is the last that slides before the skeleton first branches. Without legs, that may be the whole body.
  const std::optional<Legs> legs = find_legs(clip.skeleton);
  int hips = 0;
  for (int j = 1; j <= (legs ? legs->fork : 1) && std::ranges::count(joints, j - 1, &Joint::parent) == 1;
       ++j) {
    if (slides(j)) hips = j;
  }
  return hips;
}

// A figure that lies, crawls or swims is long along an axis that is not up. So the way that it stands counts
// only when the floor, the rest pose or the lack of any other floor bears it out.
std::string_view guess_up(std::span<const JointPlaces> samples, const JointPlaces& rest, int hips,
                          const std::optional<Legs>& legs) {
  const std::vector<Evidence> all = gather_evidence(samples, rest, hips, legs);
  const Evidence &y = all[0], &z = all[1];
  if (!legs) return z.stands_on_floor > 0.5 ? "z" : "y";
  if (y.stands > 0.15) return "y";
  const Evidence& most = *std::ranges::max_element(all, {}, &Evidence::stands);
  if (most.stands_on_floor > 0.5 || (most.stands > 0.5 && most.stands_in_rest_pose)) return most.up;
  if (y.rests_on_floor > 0.9) return "y";
  if (z.rests_on_floor > 0.9) return "z";
  return most.stands > 0.5 && most.keeps_its_level ? most.up : "y";
}

std::string_view guess_up(const MotionClip& clip) {
  return guess_up(sample_places(clip), places_in(clip.skeleton, clip.skeleton.rest_pose()), find_hips(clip),
                  find_legs(clip.skeleton));
}

}  // namespace kinelab::sim
