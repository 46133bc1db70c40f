#include "render/target.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace kinelab::render {

void Target::allocate() {
  glGetError();  // an earlier one says nothing about this picture
  bind_texture(image_unit, GL_TEXTURE_2D, texture_);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width_, height_, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  glBindFramebuffer(GL_FRAMEBUFFER, resolved_);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_, 0);

  glBindFramebuffer(GL_FRAMEBUFFER, drawn_);
  const auto attach = [&](GLuint buffer, GLenum format, GLenum attachment) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples_, format, width_, height_);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
  };
  attach(depth_, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
  if (samples_ > 0) {
    attach(color_, GL_RGBA8, GL_COLOR_ATTACHMENT0);
  } else {
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_, 0);
  }
  if (glGetError() != GL_NO_ERROR || glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw std::runtime_error(
        fmt::format("the graphics driver cannot make a picture of {} x {}; choose a smaller size",
                    std::exchange(width_, 0), height_));
  }
}

void Target::begin(int width, int height, int samples) {
  if (width != width_ || height != height_ || samples != samples_) {
    width_ = width;
    height_ = height;
    samples_ = samples;
    allocate();
  }
  glBindFramebuffer(GL_FRAMEBUFFER, drawn_);
  glViewport(0, 0, width, height);
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void Target::finish() {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_);
  if (samples_ > 0)
    glBlitFramebuffer(0, 0, width_, height_, 0, 0, width_, height_, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void Target::read_pixels(std::span<std::uint8_t> pixels, int channels) const {
  glBindFramebuffer(GL_FRAMEBUFFER, resolved_);
  read_framebuffer(width_, height_, channels, pixels);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  for (std::size_t i = 0; channels == 4 && i < pixels.size(); i += 4) {
    // What glows has colour but no alpha, and must get some to be seen.
    const int alpha = pixels[i + 3] = *std::max_element(&pixels[i], &pixels[i] + 4);
    if (alpha == 0 || alpha == 255) continue;
    for (std::size_t c = i; c < i + 3; ++c)
      pixels[c] = static_cast<std::uint8_t>((pixels[c] * 255 + alpha / 2) / alpha);
  }
}

void read_framebuffer(int width, int height, int channels, std::span<std::uint8_t> pixels) {
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, width, height, channels == 4 ? GL_RGBA : GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
  const std::size_t row = static_cast<std::size_t>(width) * channels;
  for (int y = 0; y < height / 2; ++y)
    std::swap_ranges(&pixels[y * row], &pixels[y * row] + row, &pixels[(height - 1 - y) * row]);
}

}  // namespace kinelab::render
