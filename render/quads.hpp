#pragma once

#include <span>

#include "render/draw/color.hpp"
#include "render/gl_object.hpp"

namespace kinelab::render {

// A rectangle for quad.vert.
struct Quad {
  glm::vec4 corners, uv_corners;
  Color color;
};

// Draws rectangles, which are mostly the same from one picture to the next.
class Quads {
 public:
  void draw(std::span<const Quad> quads) {
    glBindVertexArray(vertex_array_);
    buffer_.fill(GL_ARRAY_BUFFER, quads);
    for (GLuint i = 0; i < 3; ++i) instance_attribute<Quad>(i, 4, i * sizeof(glm::vec4));
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(quads.size()));
  }

 private:
  GlVertexArray vertex_array_;
  CachedBuffer buffer_;
};

// Draws items as one instance each of a four-cornered strip. They can be millions and mostly move at every
// step, so no copy is kept to compare them with.
class Strips {
 public:
  // Leaves the buffer bound, for instance_attribute().
  template <class Items>
  void fill(const Items& items) {
    glBindVertexArray(vertex_array_);
    upload(GL_ARRAY_BUFFER, buffer_, items);
    count_ = static_cast<GLsizei>(std::size(items));
  }
  void draw() const {
    glBindVertexArray(vertex_array_);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, count_);
  }
  bool empty() const { return count_ == 0; }

 private:
  GlVertexArray vertex_array_;
  GlBuffer buffer_;
  GLsizei count_ = 0;
};

}  // namespace kinelab::render
