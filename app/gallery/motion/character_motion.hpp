#pragma once

#include "app/gallery/motion/motion_file.hpp"
#include "app/scene/abilities.hpp"
#include "app/scene/plays_motion.hpp"
#include "sim/retarget/retarget.hpp"

namespace kinelab::app {

Clip clip_of(const sim::Take& take);
// The frame of a take that is shown at a time. One that repeats carries on, and any other starts again.
double frame_shown(const sim::Take& take, double time);
MotionSheet sheet_of(const sim::Take& whole, sim::FrameRange played);

// How a character moves. It never changes, and its constructors throw sim::InputError.
class CharacterMotion {
 public:
  // One of its own animations or, for -1, none. Only the def's `trim`, `loop` and `lead_in` apply.
  CharacterMotion(std::shared_ptr<const sim::Character> character, int animation, const sim::RetargetDef& def,
                  glm::dvec3 up);
  // Another humanoid's motion.
  CharacterMotion(std::shared_ptr<const sim::Character> character, const sim::Take& source,
                  const sim::RetargetDef& def);

  // For its frames and its rate.
  const sim::Take& take() const { return retargeted_ ? retargeted_->take() : own_; }
  sim::CharacterPose pose(double frame) const;
  // The character's joint that the body hangs from.
  int hips() const { return retargeted_ ? retargeted_->puppet().joints()[0] : own_.hips; }
  // Null if the motion is its own.
  const sim::RetargetedMotion* retargeted() const { return retargeted_ ? &*retargeted_ : nullptr; }
  // Null if it plays none of its own.
  const sim::Character::Animation* own_animation() const {
    return animation_ < 0 ? nullptr : &character_->animations[animation_];
  }
  MotionStatus status(double frame) const;
  const std::vector<std::string>& warnings() const { return warnings_; }

  // The rest need a motion that is retargeted.
  // So many frames at that rate. `frame_at` gives the motion's frame for a time.
  std::string bvh(Clip sampling, const std::function<double(double)>& frame_at) const;
  // The source's skeleton. `to_stage` takes the character's space to a stage where it is of a person's size.
  void draw_source(double frame, const glm::dmat4& to_stage, render::DrawList& list) const;

 private:
  double original_frame(double frame) const;

  std::shared_ptr<const sim::Character> character_;
  std::optional<sim::RetargetedMotion> retargeted_;
  int animation_ = -1, lead_in_ = 0;
  sim::Cut cut_;
  sim::Take own_;
  std::shared_ptr<const MotionSheet> sheet_;
  std::vector<std::string> warnings_;
};

// With a `source`, `animation` is one of that file's. Otherwise it is one of the character's own or else a
// built-in gait, and blank is the bind pose. `up` is the character's upward axis, such as "z". Throws
// sim::InputError.
std::shared_ptr<const CharacterMotion> choose_motion(const std::shared_ptr<const sim::Character>& character,
                                                     const std::optional<MotionFile>& source,
                                                     const std::string& animation, sim::RetargetDef def,
                                                     std::string_view up);

}  // namespace kinelab::app
