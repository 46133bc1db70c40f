#pragma once

#include "render/canvas.hpp"
#include "render/draw/camera.hpp"
#include "render/surfaces.hpp"

namespace kinelab::render {

// How much of the surroundings' light reaches each surface in the picture. It is worked out from their
// depths alone, at a third of the picture's width and height.
class Occlusion {
 public:
  // Leaves the result on ambient_unit.
  void update(const DrawList& list, Surfaces& surfaces, Shaders& shaders, const Camera& camera,
              glm::ivec2 picture_size);

 private:
  Canvas depth_buffer_{GL_DEPTH_COMPONENT32F, GL_NEAREST};
  Canvas distances_{GL_R32F, GL_NEAREST}, noisy_{GL_R32F, GL_NEAREST}, smooth_{GL_RGBA8, GL_LINEAR};
  Square square_;
};

}  // namespace kinelab::render
