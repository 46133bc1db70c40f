#pragma once

#include <mutex>

#include "app/scene/declaration.hpp"
#include "sim/mocap/limb.hpp"
#include "sim/mocap/smooth_warp.hpp"

namespace kinelab::app {

// The clip in a file, or with no path the built-in one. An .amc with no `asf_path` takes the skeleton beside
// it. Throws sim::InputError.
sim::MotionClip load_motion(const std::string& path, const std::string& asf_path);

// Adds a parameter for each degree of freedom, such as lfemur.rx, and gives each channel's handle.
std::vector<Handle<double>> declare_freedoms(const sim::MotionClip& clip, Declaration& declaration);

// What those, `warp` and `reach` do to a clip.
class ClipEdits {
 public:
  // `offsets` has a number for each channel. Throws sim::InputError.
  ClipEdits(const sim::MotionClip& clip, std::vector<double> offsets, const std::string& warp,
            const std::string& reaches);

  // Fills `result`, and gives it back.
  const sim::Pose& pose(const sim::MotionClip& clip, double frame, sim::Pose& result) const;
  int frames() const { return warp_.frames(); }
  bool is_warped() const { return warp_.changes_anything(); }
  bool moves(int joint) const { return offset_of(joint) != glm::dvec3(0); }
  glm::dvec3 offset_of(int joint) const;
  // The value of `reach` with this joint's offset changed.
  std::string reach_with(const sim::MotionClip& clip, int joint, glm::dvec3 offset) const;
  const std::vector<std::string>& warnings() const { return warnings_; }
  // A warning for each reach that its limb cannot make, in frames spread over the clip or else in this one.
  std::vector<std::string> short_reaches(const sim::MotionClip& clip, double frame) const;

 private:
  struct Reach {
    int joint;
    glm::dvec3 offset;
    std::vector<sim::Hinge> limb;
  };

  // How far each reach's joint stays from its target in a frame, or 0 if it arrives.
  std::vector<double> shortfalls(const sim::MotionClip& clip, double frame) const;
  void survey_reaches(const sim::MotionClip& clip) const;

  sim::SmoothWarp warp_;
  std::vector<double> offsets_;  // for each channel
  std::vector<Reach> reaches_;
  std::vector<std::string> warnings_;
  // For each reach, how much it falls short, in words, or nothing. It is found when first asked for, so that
  // a drag stays quick.
  mutable std::vector<std::string> survey_;
  mutable std::once_flag is_surveyed_;
};

}  // namespace kinelab::app
