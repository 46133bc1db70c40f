#include "sim/motion/take.hpp"

#include <algorithm>

#include "sim/core/limits.hpp"
#include "sim/core/require.hpp"
#include "sim/mocap/stance.hpp"
#include "sim/motion/fading.hpp"
#include "sim/rig/turns.hpp"
#include "sim/skin/bind_pose.hpp"

namespace kinelab::sim {

namespace {

// The lowest joint that has every joint with skin on it in its subtree.
int top_of_skin(const Character& character) {
  std::vector<int> carried(character.skeleton.joints.size());
  for (const Character::Part& part : character.parts) {
    for (const auto& [joint, weight] : part.influences) {
      if (weight > 0) carried[character.skins[part.skin].joints[joint]] = 1;
    }
  }
  const auto all = std::ranges::count(carried, 1);
  for (int joint = character.skeleton.size() - 1; joint >= 0 && all > 0; --joint) {
    if (carried[joint] == all) return joint;
    if (const int parent = character.skeleton.joints[joint].parent; parent >= 0)
      carried[parent] += carried[joint];
  }
  return 0;
}

}  // namespace

Take take_of(std::shared_ptr<const MotionClip> clip) {
  require(clip->frames > 0, "the clip has no frames");
  Take take{clip->skeleton, find_hips(*clip), clip->frames, clip->rate};
  take.find_pose = [source = std::move(clip)](double frame, Pose& result) {
    source->find_pose(frame, {}, result);
  };
  return take;
}

Take take_of(std::shared_ptr<const Character> character, int animation) {
  require_index("animation", animation, character->animations.size());
  constexpr double rate = 60;
  Take take{character->skeleton, top_of_skin(*character),
            static_cast<int>(rate * character->animations[animation].duration + 1e-3) + 1, rate};
  const Pose bound = bind_pose(*character);
  for (std::size_t joint = 0; joint < bound.size(); ++joint) take.skeleton.joints[joint].rest = bound[joint];
  take.find_pose = [source = std::move(character), animation](double frame, Pose& result) {
    result = animate(*source, &source->animations[animation], frame / rate).joints;
  };
  return take;
}

FrameRange trim_range(const Take& take, std::span<const double> seconds) {
  if (seconds.empty()) return {0, take.frames - 1};
  require(seconds.size() == 2, "trim: give a start and an end in seconds, such as 0.5,2.4");
  require(seconds[0] >= 0 && seconds[0] < seconds[1],
          "trim: the start must be 0 or more and before the end, not {},{}", seconds[0], seconds[1]);
  // The last frame is shown for a frame's time too, and people round that time up.
  require(seconds[0] < take.seconds() && seconds[1] <= take.frames / take.rate + 0.01,
          "trim: {},{} goes past the end of the clip, which is at {:.4g} s", seconds[0], seconds[1],
          take.seconds());
  const auto frame_at = [&](double time) {
    return static_cast<int>(std::min(std::round(time * take.rate), take.frames - 1.0));
  };
  const FrameRange range{frame_at(seconds[0]), frame_at(seconds[1])};
  require(range.length() > 0, "trim: {},{} leaves one frame; they are {:.4g} s apart", seconds[0], seconds[1],
          1 / take.rate);
  return range;
}

Take trimmed(const Take& take, FrameRange range) {
  Take result{take.skeleton, take.hips, range.length() + 1, take.rate};
  result.find_pose = [whole = take.find_pose, range](double frame, Pose& pose) {
    whole(std::clamp<double>(range.first + frame, range.first, range.last), pose);
  };
  return result;
}

int lead_in_frames(const Take& take, double seconds) {
  require_non_negative("lead_in", seconds);
  limits::require_within(seconds * take.rate, limits::frames, "frames of lead_in");
  return static_cast<int>(std::round(seconds * take.rate));
}

Take with_lead_in(const Take& take, const Pose& rest, int frames) {
  if (frames == 0) return take;
  Take result{take.skeleton, take.hips, frames + take.frames, take.rate};
  if (take.repeats_from) result.repeats_from = frames + *take.repeats_from;
  // To arrive at speed a joint must first draw back, so it gathers its speed late.
  const double run_up = std::min<double>(frames, 0.25 * take.rate);
  result.find_pose = [play = take.find_pose, rest, first = take.pose(0), second = take.pose(1), frames,
                      run_up](double frame, Pose& pose) {
    if (frame >= frames) return play(frame - frames, pose);
    const double arrived = fading_value(frames - frame, frames);
    const double behind = -fading_slope(frames - frame, run_up);
    pose = rest;
    for (std::size_t j = 0; j < pose.size(); ++j) {
      const glm::dvec3 spin = rotation_vector(second[j].rotation * glm::conjugate(first[j].rotation));
      pose[j].rotation =
          rotation_by(behind * spin) * glm::slerp(rest[j].rotation, first[j].rotation, arrived);
      pose[j].translation = glm::mix(rest[j].translation, first[j].translation, arrived) +
                            behind * (second[j].translation - first[j].translation);
      pose[j].stretch += arrived * (first[j].stretch - rest[j].stretch);
    }
  };
  return result;
}

}  // namespace kinelab::sim
