#pragma once

#include "sim/rig/skeleton.hpp"

namespace kinelab::sim {

// Captured motion, in its file's own units of length. A joint with no name only marks the end of a bone.
struct MotionClip {
  // One degree of freedom. The last rotation listed for a joint is applied first.
  struct Channel {
    enum class Kind { tx, ty, tz, rx, ry, rz, length };
    static constexpr std::string_view names[] = {"tx", "ty", "tz", "rx", "ry", "rz", "l"};
    int joint;
    Kind kind;
    int column;  // in a frame's values

    bool turns() const { return kind >= Kind::rx && kind <= Kind::rz; }
    int axis() const { return static_cast<int>(kind) % 3; }
    std::string_view name() const { return names[static_cast<int>(kind)]; }
  };

  Skeleton skeleton;
  std::vector<glm::dquat> axes;  // for each joint, the frame that its channels are in
  std::vector<Channel> channels;
  bool channels_replace_offsets = false;  // otherwise translations add to the rest pose
  std::vector<double> values;             // a frame after a frame; angles are in radians
  int frames = 0;
  double rate = 120;  // frames a second
  std::vector<std::string> warnings;

  // Adds one frame, of the rest pose.
  void add_rest_frame();
  // Between two frames translations are blended linearly, and rotations by slerp the short way round
  // (Shoemake, "Animating Rotation with Quaternion Curves", 1985). `offsets` are none, or one to add to each
  // channel. The first and last poses hold beyond the ends. Throws InputError if the members do not fit
  // together.
  void find_pose(double frame, std::span<const double> offsets, Pose& result) const;
  Pose pose(double frame) const {
    Pose result;
    find_pose(frame, {}, result);
    return result;
  }
};

// Retimes a clip so that the poses of some frames come at others. The first and last stay, and time is linear
// between (Witkin and Popović, "Motion Warping", 1995).
class TimeWarp {
 public:
  // From OLD:NEW[,OLD:NEW…], or blank text for none. Throws InputError.
  TimeWarp(std::string_view text, int frames);

  // The frame of the original that is shown at this one.
  double source(double frame) const;
  bool changes_anything() const { return keys_.size() > 4; }

 private:
  std::vector<double> keys_;  // new, old, new, old…
};

}  // namespace kinelab::sim
