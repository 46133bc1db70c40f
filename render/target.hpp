#pragma once

#include <cstdint>
#include <span>

#include "render/canvas.hpp"
#include "render/extent.hpp"
#include "render/shaders.hpp"

namespace kinelab::render {

// An offscreen picture with depth, whose colours are premultiplied by alpha.
class Target {
 public:
  // Throws std::runtime_error if the driver cannot make it.
  void resize(glm::ivec2 size, bool is_smooth);
  // Makes it the one that is drawn on. It starts as a copy of a framebuffer of its size, or with 0 as
  // transparent black.
  void begin(GLuint background);
  // If it is smooth, what is drawn between these two has four samples to a pixel, and is then laid over what
  // was drawn before. It must lie within `part`. Blending must be on for the second.
  void begin_shapes(const PicturePart& part);
  void end_shapes(Shaders& shaders);

  // Where in the picture the shapes' gl_FragCoord is 0.
  glm::vec2 shapes_corner() const { return is_smooth_ ? part_.corner : glm::ivec2(0); }
  GLuint texture() const { return texture_; }
  void read_pixels(std::span<std::uint8_t> pixels, int channels) const;

 private:
  void allocate();
  void allocate_samples(glm::ivec2 size);
  void check();

  glm::ivec2 size_{0};
  PicturePart part_;
  glm::ivec2 sampled_size_{0};  // at least that of the part
  bool is_smooth_ = false;
  GlFramebuffer picture_, sampled_;
  GlRenderbuffer depth_, sampled_depth_;
  GlTexture texture_, samples_;
  Square square_;
};

// The bound framebuffer, top row first.
void read_framebuffer(int width, int height, int channels, std::span<std::uint8_t> pixels);

}  // namespace kinelab::render
