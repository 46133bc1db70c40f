#include "sim/skin/character.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/error.hpp"

namespace kinelab::sim {

namespace {

using Track = Character::Track;

glm::dquat unit_quaternion(std::span<const double> xyzw) {
  return glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

void check(const Track& track, const Skeleton& skeleton) {
  if (track.joint < 0 || track.joint >= skeleton.size())
    throw InputError(fmt::format("a track moves joint {}, and there are {}", track.joint, skeleton.size()));
  const std::size_t slots =
      track.times.size() * (track.interpolation == Track::Interpolation::cubic_spline ? 3 : 1);
  const std::size_t width = track.path == Track::Path::rotation ? 4 : 3;
  if (slots == 0 || (track.path == Track::Path::weights ? track.values.size() % slots != 0
                                                        : track.values.size() != slots * width)) {
    throw InputError(fmt::format("the track of joint {} has {} values, which do not match its {} times",
                                 track.joint, track.values.size(), track.times.size()));
  }
}

// As in appendix C of the glTF 2.0 specification.
void sample(const Track& track, double time, std::vector<double>& result) {
  const bool is_spline = track.interpolation == Track::Interpolation::cubic_spline;
  const std::size_t width = track.values.size() / track.times.size() / (is_spline ? 3 : 1);
  // `part` is 0 for a spline's tangent in, 1 for the value and 2 for the tangent out.
  const auto key = [&](std::size_t index, int part = 1) {
    return std::span(track.values).subspan((is_spline ? 3 * index + part : index) * width, width);
  };
  // Times are floats in the file, so a key at 0.1 s is a little after the frame that means it.
  const std::size_t next = std::ranges::upper_bound(track.times, time * (1 + 1e-7)) - track.times.begin();
  const std::size_t last = std::max<std::size_t>(next, 1) - 1;
  result.assign(key(last).begin(), key(last).end());
  if (next == 0 || next == track.times.size() || track.interpolation == Track::Interpolation::step) return;

  const double span = track.times[next] - track.times[last];
  const double t = std::max(time - track.times[last], 0.0) / span;
  if (!is_spline && track.path == Track::Path::rotation) {
    const glm::dquat q = glm::slerp(unit_quaternion(key(last)), unit_quaternion(key(next)), t);
    result = {q.x, q.y, q.z, q.w};
    return;
  }
  for (std::size_t i = 0; i < width; ++i) {
    result[i] = std::lerp(key(last)[i], key(next)[i], is_spline ? t * t * (3 - 2 * t) : t);
    if (is_spline) result[i] += span * t * (1 - t) * ((1 - t) * key(last, 2)[i] - t * key(next, 0)[i]);
  }
}

}  // namespace

CharacterPose animate(const Character& character, const Character::Animation* animation, double time) {
  if (std::isnan(time)) throw InputError("the time of a pose must be a number");
  CharacterPose pose{character.skeleton.rest_pose(), character.morph_weights};
  if (pose.morph_weights.size() < pose.joints.size()) pose.morph_weights.resize(pose.joints.size());
  if (animation == nullptr) return pose;
  std::vector<double> v;
  for (const Track& track : animation->tracks) {
    check(track, character.skeleton);
    sample(track, time, v);
    Transform& joint = pose.joints[track.joint];
    if (track.path == Track::Path::translation) joint.translation = {v[0], v[1], v[2]};
    if (track.path == Track::Path::rotation) joint.rotation = unit_quaternion(v);
    if (track.path == Track::Path::scale) joint.stretch = scaling({v[0], v[1], v[2]});
    if (track.path == Track::Path::weights) pose.morph_weights[track.joint] = v;
  }
  return pose;
}

}  // namespace kinelab::sim
