#pragma once

#include <glm/vec2.hpp>

#include "render/gl_object.hpp"

namespace kinelab::render {

// A texture that one pass draws on and a later one reads.
class Canvas {
 public:
  // GL_DEPTH_COMPONENT32F makes it a depth buffer. `filter` is GL_NEAREST or GL_LINEAR.
  Canvas(GLint format, GLint filter) : format_(format), filter_(filter) {}

  // Makes it the one that is drawn on. What it held is kept unless the size is new.
  void begin(glm::ivec2 size);
  void bind(TextureUnit unit) const { bind_texture(unit, GL_TEXTURE_2D, texture_); }
  GLuint texture() const { return texture_; }
  GLuint framebuffer() const { return framebuffer_; }

 private:
  GLint format_, filter_;
  glm::ivec2 size_{0};
  GlTexture texture_;
  GlFramebuffer framebuffer_;
};

// Draws a strip of four vertices that have no attributes, such as those of screen.vert.
class Square {
 public:
  void draw() const {
    glBindVertexArray(no_attributes_);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }

 private:
  GlVertexArray no_attributes_;
};

}  // namespace kinelab::render
