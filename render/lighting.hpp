#pragma once

#include "render/surfaces.hpp"

namespace kinelab::render {

// A picture's lights and their shadow maps.
class Lighting {
 public:
  // Aims the list's lights, or else the studio's, at the surfaces, and draws their shadow maps.
  void update(const DrawList& list, Surfaces& surfaces, Shaders& shaders, int map_size);
  void set_uniforms(const Program& program) const;
  // The direction of the first light, if it is a sun.
  glm::vec3 to_key() const { return places_[0]; }

 private:
  static constexpr int most_lights = 16, most_shadows = 4;

  void allocate_maps(int size, int count);

  int light_count_ = 0;
  glm::vec4 places_[most_lights]{};
  glm::vec3 colors_[most_lights]{};
  glm::mat4 matrices_[most_shadows]{};
  int map_size_ = 0, map_count_ = 0;
  float texel_metres_ = 0;
  GlTexture maps_;
  GlSampler plain_depths_;  // reads the maps without comparing
  GlFramebuffer framebuffer_;
};

}  // namespace kinelab::render
