#include "sim/mocap/motion_clip.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/curves.hpp"
#include "sim/core/error.hpp"
#include "sim/mocap/arguments.hpp"
#include "sim/mocap/smooth_warp.hpp"
#include "sim/rig/euler.hpp"

namespace kinelab::sim {

namespace {

using Kind = MotionClip::Channel::Kind;

void whole_frame(const MotionClip& clip, std::size_t frame, std::span<const double> offsets, Pose& pose) {
  pose.clear();
  for (const Joint& joint : clip.skeleton.joints) pose.push_back(joint.rest);
  for (std::size_t i = 0; i < clip.channels.size(); ++i) {
    const MotionClip::Channel& channel = clip.channels[i];
    const double value =
        clip.values[frame * clip.channels.size() + channel.column] + (offsets.empty() ? 0 : offsets[i]);
    const glm::dvec3 axis = clip.axes[channel.joint] * unit_axis(channel.axis());
    Transform& joint = pose[channel.joint];
    if (channel.turns()) {
      joint.rotation *= glm::angleAxis(value, axis);
    } else if (channel.kind == Kind::length) {
      if (joint.origin == glm::dvec3(0)) continue;
      const glm::dvec3 origin = value * glm::normalize(joint.origin);
      joint.translation += joint.origin - origin;
      joint.origin = origin;
    } else if (clip.channels_replace_offsets) {
      joint.translation[channel.axis()] = value;
    } else {
      joint.translation += value * axis;
    }
  }
}

}  // namespace

void MotionClip::add_rest_frame() {
  require_whole(*this);
  const std::size_t first = values.size();
  values.resize(first + channels.size());
  for (const Channel& channel : channels) {
    const Transform& rest = skeleton.joints[channel.joint].rest;
    if (channel.kind == Kind::length) values[first + channel.column] = glm::length(rest.origin);
    if (channel.kind < Kind::rx && channels_replace_offsets)
      values[first + channel.column] = rest.translation[channel.axis()];
  }
  ++frames;
}

void MotionClip::find_pose(double frame, std::span<const double> offsets, Pose& result) const {
  require_whole(*this);
  if (frames == 0) throw InputError("the clip has no frames");
  if (std::isnan(frame)) throw InputError("the frame is not a number");
  if (!offsets.empty() && offsets.size() != channels.size())
    throw InputError(fmt::format("there are {} offsets for {} channels", offsets.size(), channels.size()));
  frame = std::clamp(frame, 0.0, frames - 1.0);
  const auto before = static_cast<std::size_t>(frame);
  const double share = frame - static_cast<double>(before);
  whole_frame(*this, before, offsets, result);
  if (share == 0) return;
  thread_local Pose after;
  whole_frame(*this, before + 1, offsets, after);
  for (std::size_t j = 0; j < result.size(); ++j) {
    result[j].translation = glm::mix(result[j].translation, after[j].translation, share);
    result[j].origin = glm::mix(result[j].origin, after[j].origin, share);
    result[j].rotation = glm::normalize(glm::slerp(result[j].rotation, after[j].rotation, share));
  }
}

TimeWarp::TimeWarp(std::string_view text, int frames) : keys_{0, 0} {
  const std::vector<WarpKey> keys = read_warp_keys(text, frames);
  const double last = frames - 1;
  for (const auto& [source, shown] : std::span(keys).subspan(1)) {
    if (source == last && shown == last) continue;
    if (std::max(source, shown) >= last) {
      throw InputError(
          fmt::format("warp: in {}:{} both frames must lie between the first and the last, 0 and {}", source,
                      shown, last));
    }
    keys_.insert(keys_.end(), {shown, source});
  }
  keys_.insert(keys_.end(), {last, last});
}

double TimeWarp::source(double frame) const {
  if (std::isnan(frame)) throw InputError("warp: the frame is not a number");
  return changes_anything() ? curves::lerp(keys_, frame) : frame;
}

}  // namespace kinelab::sim
