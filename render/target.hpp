#pragma once

#include <cstdint>
#include <span>

#include "render/gl_object.hpp"

namespace kinelab::render {

// An offscreen picture with depth, whose colours are premultiplied by alpha.
class Target {
 public:
  // Makes it the one that is drawn on, and clears it to transparent black.
  void begin(int width, int height, int samples);
  // Averages the samples into texture().
  void finish();

  GLuint texture() const { return texture_; }
  void read_pixels(std::span<std::uint8_t> pixels, int channels) const;

 private:
  void allocate();

  int width_ = 0, height_ = 0, samples_ = 0;
  GlFramebuffer drawn_, resolved_;
  GlRenderbuffer color_, depth_;
  GlTexture texture_;
};

// The bound framebuffer, top row first.
void read_framebuffer(int width, int height, int channels, std::span<std::uint8_t> pixels);

}  // namespace kinelab::render
