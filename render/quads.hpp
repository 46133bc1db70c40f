#pragma once

#include <span>

#include "render/color.hpp"
#include "render/gl_object.hpp"

namespace kinelab::render {

// A rectangle for quad.vert.
struct Quad {
  glm::vec4 corners, uv_corners;
  Color color;
};

// Draws items as one instance each of a four-cornered strip.
class Strips {
 public:
  // Leaves the buffer bound, for instance_attribute().
  template <class Items>
  void fill(const Items& items) {
    glBindVertexArray(vertex_array_);
    upload(GL_ARRAY_BUFFER, buffer_, items);
    count_ = static_cast<GLsizei>(std::size(items));
  }
  void fill_with_quads(std::span<const Quad> quads) {
    fill(quads);
    for (GLuint i = 0; i < 3; ++i) instance_attribute<Quad>(i, 4, i * sizeof(glm::vec4));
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
