#pragma once

#include "render/canvas.hpp"
#include "render/draw/camera.hpp"
#include "render/draw/draw_list.hpp"
#include "render/shaders.hpp"

namespace kinelab::render {

// The sky, and the ground with its grid. They are drawn again only when the view has changed.
class Scenery {
 public:
  // A framebuffer that holds them.
  GLuint draw(const Stage& stage, const Camera& camera, glm::ivec2 size, Shaders& shaders);
  void forget() { drawn_ = {}; }

  // What the ground would be in the deepest shade, in sRGB.
  static glm::vec3 shade_color(const Stage& stage);

 private:
  struct View {
    glm::mat4 view{0}, projection{0};
    glm::ivec2 size{0};
    Backdrop backdrop = Backdrop::none;
    float grid_spacing = 0;  // 0 for no ground

    bool operator==(const View&) const = default;
  };

  View drawn_;
  Canvas canvas_{GL_RGBA8, GL_NEAREST};
  Square square_;
};

}  // namespace kinelab::render
