#include "render/target.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace kinelab::render {

void Target::allocate() {
  glGetError();  // an earlier one says nothing about this picture
  bind_texture(image_unit, GL_TEXTURE_2D, texture_);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size_.x, size_.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  glBindFramebuffer(GL_FRAMEBUFFER, picture_);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_, 0);

  glBindRenderbuffer(GL_RENDERBUFFER, depth_);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, size_.x, size_.y);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                            is_smooth_ ? 0 : GLuint{depth_});
  sampled_size_ = {};
  check();
}

void Target::allocate_samples(glm::ivec2 size) {
  constexpr int samples = 4;  // as in resolve.frag
  glGetError();
  sampled_size_ = size;
  glBindRenderbuffer(GL_RENDERBUFFER, sampled_depth_);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, GL_DEPTH_COMPONENT24, size.x, size.y);
  bind_texture(samples_unit, GL_TEXTURE_2D_MULTISAMPLE, samples_);
  glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, samples, GL_RGBA8, size.x, size.y, GL_TRUE);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D_MULTISAMPLE, samples_, 0);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, sampled_depth_);
  check();
}

void Target::check() {
  if (glGetError() != GL_NO_ERROR || glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw std::runtime_error(
        fmt::format("the graphics driver cannot make a picture of {} x {}; choose a smaller size",
                    std::exchange(size_.x, 0), size_.y));
  }
}

void Target::resize(glm::ivec2 size, bool is_smooth) {
  if (size == size_ && is_smooth == is_smooth_) return;
  size_ = size;
  is_smooth_ = is_smooth;
  allocate();
}

void Target::begin(GLuint background) {
  glBindFramebuffer(GL_FRAMEBUFFER, picture_);
  glViewport(0, 0, size_.x, size_.y);
  glClearColor(0, 0, 0, 0);
  if (background == 0) return glClear(GL_COLOR_BUFFER_BIT);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, background);
  glBlitFramebuffer(0, 0, size_.x, size_.y, 0, 0, size_.x, size_.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

// A software renderer takes long to clear and to average samples, so there are only as many as the part
// needs.
void Target::begin_shapes(const PicturePart& part) {
  if (!is_smooth_) return glClear(GL_DEPTH_BUFFER_BIT);
  part_ = part;
  glBindFramebuffer(GL_FRAMEBUFFER, sampled_);
  constexpr int stride = 64;  // pixels; growing by less would allocate at every frame
  if (part.size.x > sampled_size_.x || part.size.y > sampled_size_.y)
    allocate_samples(glm::clamp((part.size / stride + 1) * stride, sampled_size_, size_));
  glViewport(-part.corner.x, -part.corner.y, size_.x, size_.y);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void Target::end_shapes(Shaders& shaders) {
  if (!is_smooth_) return;
  glBindFramebuffer(GL_FRAMEBUFFER, picture_);
  glViewport(part_.corner.x, part_.corner.y, part_.size.x, part_.size.y);
  bind_texture(samples_unit, GL_TEXTURE_2D_MULTISAMPLE, samples_);
  shaders.use("screen.vert", "resolve.frag").set("part_corner", shapes_corner());
  square_.draw();
  glViewport(0, 0, size_.x, size_.y);
}

void Target::read_pixels(std::span<std::uint8_t> pixels, int channels) const {
  glBindFramebuffer(GL_FRAMEBUFFER, picture_);
  read_framebuffer(size_.x, size_.y, channels, pixels);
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
  std::vector<std::uint8_t> spare(row);
  for (int y = 0; y < height / 2; ++y) {
    std::uint8_t *const upper = &pixels[y * row], *const lower = &pixels[(height - 1 - y) * row];
    std::copy_n(upper, row, spare.data());
    std::copy_n(lower, row, upper);
    std::copy_n(spare.data(), row, lower);
  }
}

}  // namespace kinelab::render
