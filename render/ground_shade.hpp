#pragma once

#include "render/canvas.hpp"
#include "render/lighting.hpp"

namespace kinelab::render {

// How dark the ground is: the key light's shadow, which is softer the higher its caster is, and the shade
// under whatever is close above it. Both are worked out on a small map of the part that can be shaded.
class GroundShade {
 public:
  // The lighting has been updated for the same list.
  void update(const DrawList& list, Surfaces& surfaces, Shaders& shaders, const Lighting& lighting,
              int map_size, bool has_contact);
  // Blends it over the picture, toward a colour in sRGB. The caller has turned blending on.
  void draw(Shaders& shaders, const glm::mat4& view_projection, glm::vec3 tint) const;

 private:
  void blur(Shaders& shaders, int map_size, float reach);

  glm::vec3 square_on_ground_{0};  // its least x and z, and its side, which is 0 if there is no shade
  Canvas undersides_{GL_DEPTH_COMPONENT32F, GL_NEAREST};
  Canvas layers_{GL_RGBA8, GL_LINEAR}, half_blurred_{GL_RGBA8, GL_LINEAR};
  Square square_;
};

}  // namespace kinelab::render
