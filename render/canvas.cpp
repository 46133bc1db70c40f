#include "render/canvas.hpp"

namespace kinelab::render {

void Canvas::begin(glm::ivec2 size) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glViewport(0, 0, size.x, size.y);
  if (std::exchange(size_, size) == size) return;
  const bool is_depth = format_ == GL_DEPTH_COMPONENT32F;
  bind(image_unit);
  glTexImage2D(GL_TEXTURE_2D, 0, format_, size.x, size.y, 0, is_depth ? GL_DEPTH_COMPONENT : GL_RGBA,
               GL_FLOAT, nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter_);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  glFramebufferTexture2D(GL_FRAMEBUFFER, is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                         texture_, 0);
  if (!is_depth) return;
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
}

}  // namespace kinelab::render
