#include "sim/retarget/performer.hpp"

#include <algorithm>

#include "sim/mocap/stance.hpp"
#include "sim/retarget/bone_frames.hpp"
#include "sim/rig/turns.hpp"
#include "sim/rig/up_axis.hpp"

namespace kinelab::sim {

namespace {

constexpr int most_samples = 400;

std::vector<Pose> sample_poses(const Take& take) {
  const int count = std::min(take.frames, most_samples);
  std::vector<Pose> poses(count);
  for (int i = 0; i < count; ++i) take.find_pose(std::floor((i + 0.5) * take.frames / count), poses[i]);
  return poses;
}

// Some files lay every bone along one axis at rest, or give them no lengths there.
bool stands_at_rest(const Humanoid& body) {
  const std::vector<glm::dvec3>& places = body.armature.poses[0];
  const glm::dvec3 down = body.middle(Bone::thigh, places) - body.middle(Bone::upper_arm, places);
  return std::ranges::all_of(both_sides, [&](int side) {
    const glm::dvec3 leg = places[body.cast(Bone::foot, side)] - places[body.cast(Bone::thigh, side)];
    return angle_between(leg, down) < glm::radians(40.0) && glm::length(leg) > 0.7 * body.leg_length() &&
           glm::length(down) > 0;
  });
}

Pose mean_pose(std::span<const Pose> poses) {
  Pose mean = poses[poses.size() / 2];
  for (std::size_t j = 0; j < mean.size(); ++j) {
    MeanRotation rotation;
    for (const Pose& pose : poses) rotation.add(pose[j].rotation);
    mean[j].rotation = rotation.value();
  }
  return mean;
}

// From the body's own joints, since props and controls may be anywhere.
std::string_view upward_axis(const Take& take, const Humanoid& body, std::span<const Pose> poses) {
  const auto body_in = [&](const Pose& pose) {
    PlacedJoints placed;
    place_joints(take.skeleton, pose, placed);
    JointPlaces places{body.middle(Bone::thigh, placed.places), placed.places[body.cast(Bone::foot, 0)],
                       placed.places[body.cast(Bone::foot, 1)]};
    for (const Role role : all_roles()) {
      if (role.bone < Bone::first_finger && body.cast[role] >= 0)
        places.push_back(placed.places[body.cast[role]]);
    }
    return places;
  };
  std::vector<JointPlaces> samples;
  for (std::size_t i = 0; i < poses.size(); i += poses.size() / 64 + 1) samples.push_back(body_in(poses[i]));
  return guess_up(samples, body_in(take.skeleton.rest_pose()), 0, Legs{0, 1, 2});
}

}  // namespace

Performer::Performer(const Take& take, Humanoid body, std::string_view up)
    : skeleton_(take.skeleton), body_(std::move(body)), leg_length_(body_.leg_length()), frames_(no_turn) {
  const std::vector<Pose> poses = sample_poses(take);
  upright_ = glm::quat_cast(upright_turn(up == "auto" ? upward_axis(take, body_, poses) : up));

  const bool trusts_rest = stands_at_rest(body_);
  PlacedJoints standing;
  place_joints(skeleton_, trusts_rest ? skeleton_.rest_pose() : mean_pose(poses), standing);
  const glm::dquat frame =
      trusts_rest ? standing_frame(body_, standing.places) : trunk_frame(body_, standing.places);
  for (const glm::dquat& rotation : standing.rotations)
    from_standing_.push_back(glm::conjugate(rotation) * frame);
  for (glm::dvec3& place : standing.places) place = glm::conjugate(frame) * place;
  across_hips_ = standing.places[body_.cast(Bone::thigh, 0)] - standing.places[body_.cast(Bone::thigh, 1)];

  std::vector<PlacedJoints> samples(poses.size());
  PerRole<glm::dvec3> bends(glm::dvec3(0));
  for (std::size_t i = 0; i < poses.size(); ++i) {
    observe(poses[i], samples[i]);
    for (const int side : both_sides) {
      for (const LimbBones& limb : {arm_bones, leg_bones}) {
        const glm::dquat upper = samples[i].rotations[body_.armature.tree.parent(body_.cast(limb[1], side))];
        bends(limb[0], side) += glm::conjugate(upper) * bend_of(body_, limb, side, samples[i].places) /
                                static_cast<double>(poses.size());
      }
    }
  }
  frames_ = bone_frames(body_, standing.places, bends);
  for (const int side : both_sides) {
    // CMU's figures rest with their legs spread and their feet tilted with them.
    const glm::dvec3 leg =
        standing.places[body_.cast(Bone::foot, side)] - standing.places[body_.cast(Bone::thigh, side)];
    if (const double spread = std::atan2(leg.x, -leg.y); std::abs(spread) > glm::radians(17.0)) {
      for (const Bone bone : {Bone::foot, Bone::toes})
        frames_(bone, side) = glm::angleAxis(spread, glm::dvec3(0, 0, 1));
    }
  }
  find_floor(samples, trusts_rest);
  for (const int side : both_sides) {
    const int toes = body_.cast(Bone::toes, side);
    balls_[side] = toes < 0 ? glm::dvec3(0)
                            : glm::conjugate(frames_(Bone::foot, side)) *
                                  (standing.places[toes] - standing.places[body_.cast(Bone::foot, side)]);
    if (balls_[side].z < 0.06 * leg_length_) balls_[side] = glm::dvec3(0, -0.07, 0.16) * leg_length_;
  }
}

// A foot is flat when its ankle and toes together are lowest, under an upright shin. A rest pose often has it
// tilted from that.
void Performer::find_floor(std::span<const PlacedJoints> samples, bool trusts_rest) {
  std::array<std::vector<const PlacedJoints*>, 2> flattest;
  std::array levels{1e300, 1e300};
  for (const int side : both_sides) {
    const int knee = body_.cast(Bone::shin, side), ankle = body_.cast(Bone::foot, side);
    const int toes = body_.cast(Bone::toes, side) < 0 ? ankle : body_.cast(Bone::toes, side);
    std::vector<const PlacedJoints*>& flat = flattest[side];
    for (const PlacedJoints& seen : samples) {
      if (direction_of(seen.places[knee] - seen.places[ankle]).y > std::cos(glm::radians(40.0)))
        flat.push_back(&seen);
    }
    if (flat.empty()) continue;
    std::ranges::stable_sort(
        flat, {}, [&](const PlacedJoints* seen) { return seen->places[ankle].y + seen->places[toes].y; });
    flat = {flat.begin() + std::ssize(flat) / 40, flat.begin() + std::ssize(flat) / 6 + 1};
    levels[side] = flat[flat.size() / 2]->places[ankle].y;
  }

  ankle_level_ = std::min(levels[0], levels[1]);
  std::vector<double> lowest;  // of the whole body, for a figure that lies or swims
  for (const PlacedJoints& seen : samples) {
    lowest.push_back(1e300);
    for (const Role role : all_roles()) {
      if (role.bone < Bone::toes && body_.cast[role] >= 0)
        lowest.back() = std::min(lowest.back(), seen.places[body_.cast[role]].y);
    }
  }
  std::ranges::sort(lowest);
  if (ankle_level_ > lowest[lowest.size() / 4] + 0.2 * leg_length_) ankle_level_ = lowest[lowest.size() / 4];

  for (const int side : both_sides) {
    for (const Bone bone : {Bone::foot, Bone::toes}) {
      if (levels[side] > ankle_level_ + 0.08 * leg_length_ || body_.cast(bone, side) < 0) continue;
      glm::dvec3 sole_up(0);
      for (const PlacedJoints* seen : flattest[side])
        sole_up += glm::conjugate(seen->rotations[body_.cast(bone, side)]) * glm::dvec3(0, 1, 0);
      // Any more than this, and the figure is on tiptoe all the time.
      const glm::dvec3 at_rest = frames_(bone, side) * glm::dvec3(0, 1, 0);
      if (!trusts_rest || angle_between(at_rest, sole_up) < glm::radians(35.0))
        frames_(bone, side) = rotation_between(at_rest, sole_up) * frames_(bone, side);
    }
  }
}

void Performer::observe(const Pose& pose, PlacedJoints& seen) const {
  place_joints(skeleton_, pose, seen);
  for (std::size_t j = 0; j < pose.size(); ++j) {
    seen.places[j] = upright_ * seen.places[j];
    seen.rotations[j] = upright_ * seen.rotations[j] * from_standing_[j];
  }
}

glm::dquat Performer::axes_of(Role role, const PlacedJoints& seen) const {
  const Cast& cast = body_.cast;
  const int joint = cast[role];
  const auto aimed = [](const glm::dquat& axes, glm::dvec3 own, glm::dvec3 wanted) {
    return rotation_between(axes * own, wanted) * axes;
  };
  if (role.bone == Bone::hips)
    return aimed(seen.rotations[joint], across_hips_,
                 seen.places[cast(Bone::thigh, 0)] - seen.places[cast(Bone::thigh, 1)]);
  for (const LimbBones& limb : {arm_bones, leg_bones}) {
    if (role.bone != limb[0] && role.bone != limb[1]) continue;
    // A bone that is cut into twisting pieces has its whole twist in the last.
    const int next = cast(role.bone == limb[0] ? limb[1] : limb[2], role.side);
    return aimed(seen.rotations[body_.armature.tree.parent(next)] * frames_[role], {1, 0, 0},
                 seen.places[next] - seen.places[joint]);
  }
  return seen.rotations[joint] * frames_[role];
}

FootSample Performer::foot(int side, const PlacedJoints& seen) const {
  const glm::dquat axes = axes_of({Bone::foot, side}, seen);
  const glm::dvec3 ankle = seen.places[body_.cast(Bone::foot, side)] - glm::dvec3(0, ankle_level_, 0);
  return {ankle / leg_length_, (ankle + axes * balls_[side] - glm::dvec3(0, balls_[side].y, 0)) / leg_length_,
          axes * glm::dvec3(0, 0, 1)};
}

}  // namespace kinelab::sim
