#pragma once

#include "render/draw/draw_list.hpp"
#include "sim/mocap/motion_clip.hpp"

namespace kinelab::app {

// Stands a clip's figure on the ground at a human size, whatever its units, and draws it.
class Figure {
 public:
  Figure() = default;
  // `up` is the clip's upward axis, such as "z".
  Figure(const sim::MotionClip& clip, std::string_view up);

  const glm::dmat4& to_stage() const { return to_stage_; }
  glm::vec3 on_stage(const glm::dmat4& joint) const { return to_stage_ * joint[3]; }
  // A move on the stage, in the clip's own space.
  glm::dvec3 in_clip(glm::vec3 move) const { return glm::inverse(glm::dmat3(to_stage_)) * glm::dvec3(move); }
  // The joint that the body hangs from. It is not the root where that only marks the world's origin.
  int hips() const { return hips_; }

  void draw(const sim::Skeleton& skeleton, std::span<const glm::dmat4> world, glm::vec3 shift,
            const render::Color& color, render::DrawList& list) const;

 private:
  glm::dmat4 to_stage_{1};
  int hips_ = 0;
};

}  // namespace kinelab::app
