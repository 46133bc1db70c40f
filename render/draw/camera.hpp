#pragma once

#include <glm/mat4x4.hpp>

namespace kinelab::render {

// OpenGL's conventions: the camera looks along its own -z, and clip z runs from -w to w.
struct Camera {
  glm::mat4 view{1};
  glm::mat4 projection{1};
};

}  // namespace kinelab::render
