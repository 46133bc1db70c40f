#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "sim/mocap/motion_clip.hpp"
#include "sim/skin/character.hpp"

namespace kinelab::sim {

// A skeleton in motion, whatever it came from: a capture, a glTF animation, or another take that was trimmed,
// looped or retargeted. It never changes.
struct Take {
  Skeleton skeleton;
  int hips = 0;  // the joint that the body hangs from
  int frames = 1;
  double rate = 60;  // frames a second
  // If set, the frames from this one on are a cycle that repeats for ever. Otherwise the last pose holds.
  std::optional<int> repeats_from;
  // The frame may have a fraction. Several threads may call it at once.
  std::function<void(double frame, Pose& result)> find_pose;

  Pose pose(double frame) const {
    Pose result;
    find_pose(frame, result);
    return result;
  }
  // From the first frame to the last.
  double seconds() const { return (frames - 1) / rate; }
};

Take take_of(std::shared_ptr<const MotionClip> clip);
// One of a character's animations, at 60 frames a second. Its rest pose is the one that the skin was bound
// in.
Take take_of(std::shared_ptr<const Character> character, int animation);

// Frames from `first` to `last`, both included.
struct FrameRange {
  int first = 0, last = 0;

  int length() const { return last - first; }
  bool operator==(const FrameRange&) const = default;
};

// The frames nearest to a start and an end in seconds; with no numbers, all of them. Throws InputError.
FrameRange trim_range(const Take& take, std::span<const double> seconds);
Take trimmed(const Take& take, FrameRange range);

// Eases from `rest` to the take's first pose and speed over so many frames, and then plays it.
Take with_lead_in(const Take& take, const Pose& rest, int frames);
// Throws InputError for a time that is negative or too long.
int lead_in_frames(const Take& take, double seconds);

}  // namespace kinelab::sim
