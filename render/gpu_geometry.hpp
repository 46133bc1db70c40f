#pragma once

#include <span>

#include "render/draw/mesh.hpp"
#include "render/gl_object.hpp"

namespace kinelab::render {

// An array that a shader reads as a samplerBuffer.
class BufferTexture {
 public:
  template <class Items>
  void fill(TextureUnit unit, GLenum format, const Items& items) {
    buffer_.fill(GL_TEXTURE_BUFFER, items);
    bind(unit);
    glTexBuffer(GL_TEXTURE_BUFFER, format, buffer_.name());
  }
  void bind(TextureUnit unit) const { bind_texture(unit, GL_TEXTURE_BUFFER, texture_); }

 private:
  CachedBuffer buffer_;
  GlTexture texture_;
};

// A Geometry on the graphics card.
class GpuGeometry {
 public:
  // What is as it was is not sent again.
  void update(const Geometry& geometry);
  void bind() const;
  // So many triangles, from the first.
  void draw(std::size_t first, std::size_t count, std::size_t instances = 1) const;

  std::size_t triangles() const { return triangles_; }
  const Bounds& bounds() const { return bounds_; }
  // Round the vertices that each joint moves, before it does.
  std::span<const Bounds> joint_bounds() const { return joint_bounds_; }
  int influences_per_vertex() const { return influences_per_vertex_; }

 private:
  GlVertexArray vertex_array_;
  CachedBuffer attributes_[4], emission_uvs_, normal_uvs_, metal_roughness_uvs_, occlusion_uvs_, indices_;
  BufferTexture influences_;
  int influences_per_vertex_ = 0;
  Bounds bounds_;
  std::vector<Bounds> joint_bounds_;
  std::size_t triangles_ = 0;
  std::vector<glm::vec2> influence_pairs_;
  std::vector<glm::vec3> normals_;
};

// Weighted by area, and not of length 1.
void smooth_normals(const Geometry& geometry, std::vector<glm::vec3>& normals);

// `format` says whether sampling decodes sRGB.
void upload_texture(GLuint name, const Texture& texture, GLint format);

}  // namespace kinelab::render
