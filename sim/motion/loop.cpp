#include "sim/motion/loop.hpp"

#include <algorithm>

#include "sim/core/require.hpp"
#include "sim/motion/fading.hpp"
#include "sim/rig/turns.hpp"

namespace kinelab::sim {

namespace {

constexpr double seam_seconds = 0.5;
// A walker's hips swing by half of this to each side, so less says nothing about where the figure is going.
constexpr double least_turn = glm::radians(20.0);

std::vector<glm::dmat4> world_in(const Take& take, double frame) {
  std::vector<glm::dmat4> world;
  forward_kinematics(take.skeleton, take.pose(frame), world);
  return world;
}

// The joint that takes the figure along: the first that moves on the way from the root to the hips.
int carrier_of(const Take& take, FrameRange cycle) {
  const Pose start = take.pose(cycle.first);
  int carrier = take.hips;
  for (const double share : {0.37, 1.0}) {
    const Pose later = take.pose(cycle.first + share * cycle.length());
    for (int j = carrier; j >= 0; j = take.skeleton.joints[j].parent) {
      if (glm::distance(start[j].translation, later[j].translation) >
              1e-6 * (1 + glm::length(start[j].translation)) ||
          glm::length(start[j].rotation - later[j].rotation) > 1e-6)
        carrier = j;
    }
  }
  return carrier;
}

// Whether the lowest joint of the body stays where it is all through the cycle.
bool stands_still(const Take& take, FrameRange cycle, glm::dvec3 up) {
  const std::vector<glm::dmat4> start = world_in(take, cycle.first);
  const auto from_hips = [&](int joint) { return position_of(start[joint]) - position_of(start[take.hips]); };
  std::vector<bool> is_body(start.size());
  is_body[take.hips] = true;
  int lowest = take.hips;
  for (int j = take.hips + 1; j < take.skeleton.size(); ++j) {
    const int parent = take.skeleton.joints[j].parent;
    is_body[j] = parent >= 0 && is_body[parent];
    if (is_body[j] && glm::dot(from_hips(j), up) < glm::dot(from_hips(lowest), up)) lowest = j;
  }
  constexpr int samples = 16;
  for (int i = 1; i <= samples; ++i) {
    const glm::dmat4 later = world_in(take, cycle.first + cycle.length() * (1.0 * i / samples))[lowest];
    if (glm::distance(position_of(later), position_of(start[lowest])) >=
        0.15 * glm::length(from_hips(lowest)))
      return false;
  }
  return true;
}

// The move along the ground from one round to the next, in the space of the carrier's parent.
struct Stride {
  int carrier;
  glm::dvec3 up;
  double turn = 0;      // about `up`, through the origin
  glm::dvec3 shift{0};  // after the turn

  void repeat(double rounds, Pose& pose) const {
    // The shifts of all the rounds are equal chords of one circle.
    const double chords = std::abs(turn) < 1e-9 ? rounds : std::sin(rounds * turn / 2) / std::sin(turn / 2);
    const glm::dquat rotation = glm::angleAxis(rounds * turn, up);
    Transform& joint = pose[carrier];
    joint.translation = rotation * (joint.origin + joint.translation) - joint.origin +
                        chords * (glm::angleAxis((rounds - 1) * turn / 2, up) * shift);
    joint.rotation = rotation * joint.rotation;
  }
};

Stride stride_of(const Take& take, FrameRange cycle, glm::dvec3 up, Travel travel) {
  const int carrier = carrier_of(take, cycle), parent = take.skeleton.joints[carrier].parent;
  const std::vector<glm::dmat4> first = world_in(take, cycle.first), last = world_in(take, cycle.last);
  const bool has_space = parent >= 0 && std::isnormal(glm::determinant(first[parent]));
  const glm::dmat4 to_parent = has_space ? glm::inverse(first[parent]) : glm::dmat4(1);
  Stride stride{carrier, glm::normalize(glm::dmat3(to_parent) * up)};
  if (travel == Travel::tidied && stands_still(take, cycle, up)) return stride;

  const glm::dmat4 from = to_parent * first[take.hips], to = to_parent * last[take.hips];
  stride.turn = twist_about(stride.up, orientation_of(to) * glm::conjugate(orientation_of(from)));
  if (travel == Travel::tidied && std::abs(stride.turn) < least_turn) stride.turn = 0;
  stride.shift =
      across(position_of(to) - glm::angleAxis(stride.turn, stride.up) * position_of(from), stride.up);
  return stride;
}

struct JointChange {
  glm::dvec3 move, turn;
};

JointChange change_between(const Transform& from, const Transform& to) {
  return {to.translation - from.translation, rotation_vector(to.rotation * glm::conjugate(from.rotation))};
}

// What one joint has at the start of the next round, less what it has at the end of this one.
struct Gap {
  JointChange pose, speed;  // the speed is for each frame
  glm::dmat3 stretch;
};

std::vector<Gap> gaps_of(const Take& take, FrameRange cycle, const Stride& stride) {
  // Speeds are compared over the same side of both ends, so that a perfect cycle has no gap. Where the cycle
  // is the whole take there is no such side, and each is extrapolated from the frames inside.
  const auto speeds_at = [&](int frame, double rounds) {
    const auto over = [&](int from) {
      Pose before = take.pose(from), after = take.pose(from + 1);
      stride.repeat(rounds, before);
      stride.repeat(rounds, after);
      std::vector<JointChange> speeds(before.size());
      std::ranges::transform(before, after, speeds.begin(), change_between);
      return speeds;
    };
    if (cycle.last + 1 < take.frames) return over(frame);
    if (cycle.first > 0) return over(frame - 1);
    std::vector<JointChange> speeds = over(frame == 0 ? 0 : frame - 1);
    const std::vector<JointChange> inner = over(frame == 0 ? 1 : frame - 2);
    for (std::size_t j = 0; j < speeds.size() && take.frames > 2; ++j)
      speeds[j] = {1.5 * speeds[j].move - 0.5 * inner[j].move, 1.5 * speeds[j].turn - 0.5 * inner[j].turn};
    return speeds;
  };
  const Pose end = take.pose(cycle.last);
  Pose start = take.pose(cycle.first);
  stride.repeat(1, start);
  const std::vector<JointChange> leaving = speeds_at(cycle.first, 1), arriving = speeds_at(cycle.last, 0);
  std::vector<Gap> gaps;
  for (std::size_t j = 0; j < end.size(); ++j) {
    const JointChange pose = change_between(end[j], start[j]);
    const glm::dquat half = rotation_by(pose.turn / 2.0);
    gaps.push_back({pose,
                    {leaving[j].move - arriving[j].move,
                     glm::conjugate(half) * leaving[j].turn - half * arriving[j].turn},
                    start[j].stretch - end[j].stretch});
  }
  return gaps;
}

}  // namespace

Take looped(const Take& take, FrameRange cycle, glm::dvec3 up, Travel travel) {
  require(cycle.first >= 0 && cycle.length() > 0 && cycle.last < take.frames,
          "loop: a cycle needs at least two of the clip's frames, and it has {}", take.frames);
  const Stride stride = stride_of(take, cycle, up, travel);
  const double length = cycle.length(), reach = std::min(length / 2, seam_seconds * take.rate);
  Take result{take.skeleton, take.hips, cycle.length(), take.rate, 0};
  result.find_pose = [once = take.find_pose, gaps = gaps_of(take, cycle, stride), stride, cycle, length,
                      reach](double frame, Pose& pose) {
    const double seam = std::round(frame / length);  // the nearest, counted in rounds
    const double after = frame - seam * length;
    once((after < 0 ? cycle.last : cycle.first) + after, pose);
    // The gaps were measured at the first seam, so they are closed there.
    if (after >= 0) stride.repeat(1, pose);
    const double of_pose = (after < 0 ? 0.5 : -0.5) * fading_value(std::abs(after), reach);
    const double of_speed = -0.5 * fading_slope(std::abs(after), reach);
    for (std::size_t j = 0; j < pose.size() && std::abs(after) < reach; ++j) {
      const Gap& gap = gaps[j];
      pose[j].translation += of_pose * gap.pose.move + of_speed * gap.speed.move;
      pose[j].rotation =
          rotation_by(of_speed * gap.speed.turn) * rotation_by(of_pose * gap.pose.turn) * pose[j].rotation;
      pose[j].stretch += of_pose * gap.stretch;
    }
    stride.repeat(seam - 1, pose);
  };
  return result;
}

double Cut::original_frame(double frame) const {
  frame = std::max(frame, 0.0);
  return range.first +
         (take.repeats_from ? std::fmod(frame, range.length()) : std::min<double>(frame, range.length()));
}

Cut cut(const Take& take, std::span<const double> trim, bool loop, glm::dvec3 up) {
  const FrameRange range = loop && trim.empty() ? find_cycle(take, up) : trim_range(take, trim);
  return {loop && take.frames > 1 ? looped(take, range, up) : trimmed(take, range), range};
}

}  // namespace kinelab::sim
