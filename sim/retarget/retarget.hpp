#pragma once

#include "sim/motion/loop.hpp"
#include "sim/retarget/joint_map.hpp"
#include "sim/retarget/performer.hpp"
#include "sim/retarget/puppet.hpp"

namespace kinelab::sim {

struct RetargetDef {
  std::string map;           // see match_joints()
  std::vector<double> trim;  // s: a start and an end, or nothing
  bool loop = false;
  bool foot_lock = true;
  double lead_in = 0;       // s
  std::string up = "auto";  // the source's upward axis, such as "z"
  double arm_space = 0;     // m; see with_arm_space()
  double arms_down = 0;     // degrees below the rest pose, at which the arms start the lead-in
  std::string source_name = "the clip", target_name = "the character";  // for messages

  bool operator==(const RetargetDef&) const = default;
};

// A humanoid's motion, made over for another humanoid; docs/characters.md has the method. It starts where the
// character stands, and is in the character's own space and units. Any frame may be asked for at any time and
// from any thread.
class RetargetedMotion {
 public:
  // Throws InputError.
  RetargetedMotion(const Take& source, const Character& character, const RetargetDef& def);

  // The motion of Puppet::plain_skeleton(), with its frames and rate.
  const Take& take() const { return take_; }
  // The transforms of the character's own joints.
  void find_pose(double frame, Pose& result) const;

  const Performer& performer() const { return *performer_; }
  const Puppet& puppet() const { return *puppet_; }
  // How the source was turned, scaled and moved.
  glm::dmat4 source_to_character() const;
  // Where the source's joints are at that frame, in the character's space.
  std::vector<glm::dvec3> source_places(double frame) const;
  // The part of the source that is played, and its frame that goes with one of this motion.
  FrameRange source_range() const { return source_.range; }
  double source_frame(double frame) const { return source_.original_frame(frame - lead_in_); }
  // When the left foot and the right are planted, over the whole of the source.
  const std::array<std::vector<FrameRange>, 2>& footfalls() const { return footfalls_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  std::shared_ptr<const Performer> performer_;
  std::shared_ptr<const Puppet> puppet_;
  Cut source_;
  Transform source_to_standing_;
  Take take_;
  int lead_in_ = 0;  // frames
  std::array<std::vector<FrameRange>, 2> footfalls_;
  std::vector<std::string> warnings_;
};

}  // namespace kinelab::sim
