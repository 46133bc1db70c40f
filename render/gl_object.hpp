#pragma once

#include <glad/gl.h>

#include <iterator>
#include <string>
#include <string_view>
#include <utility>

namespace kinelab::render {

// Owns the name of an OpenGL object, given the functions that make and delete its kind.
template <auto& make, auto& destroy>
class GlObject {
 public:
  GlObject() { make(1, &name_); }
  GlObject(GlObject&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
  GlObject& operator=(GlObject&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }
  ~GlObject() { destroy(1, &name_); }

  operator GLuint() const { return name_; }

 private:
  GLuint name_ = 0;
};

using GlBuffer = GlObject<glGenBuffers, glDeleteBuffers>;
using GlFramebuffer = GlObject<glGenFramebuffers, glDeleteFramebuffers>;
using GlRenderbuffer = GlObject<glGenRenderbuffers, glDeleteRenderbuffers>;
using GlSampler = GlObject<glGenSamplers, glDeleteSamplers>;
using GlTexture = GlObject<glGenTextures, glDeleteTextures>;
using GlVertexArray = GlObject<glGenVertexArrays, glDeleteVertexArrays>;

// The texture unit of each sampler in the shaders.
enum TextureUnit {
  image_unit,
  emission_unit,
  normal_unit,
  metal_roughness_unit,
  occlusion_unit,
  ambient_unit,
  depth_unit,
  samples_unit,
  shadow_unit,
  caster_unit,
  influences_unit,
  matrices_unit,
  motions_unit
};

inline void bind_texture(TextureUnit unit, GLenum target, GLuint texture) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(target, texture);
}

// Fills the buffer, and leaves it bound.
template <class Items>
void upload(GLenum target, GLuint buffer, const Items& items) {
  glBindBuffer(target, buffer);
  glBufferData(target, static_cast<GLsizeiptr>(std::size(items) * sizeof(items[0])), std::data(items),
               GL_DYNAMIC_DRAW);
}

// A buffer that keeps a copy of its contents, so that the same ones are not sent twice.
class CachedBuffer {
 public:
  // Leaves it bound.
  template <class Items>
  void fill(GLenum target, const Items& items) {
    const std::string_view bytes(reinterpret_cast<const char*>(items.data()),
                                 items.size() * sizeof(items[0]));
    glBindBuffer(target, buffer_);
    if (bytes != contents_) upload(target, buffer_, contents_ = bytes);
  }
  GLuint name() const { return buffer_; }

 private:
  GlBuffer buffer_;
  std::string contents_;
};

// Feeds an attribute from the bound buffer of Items, one for each instance. Bytes are read as 0 to 1.
template <class Item>
void instance_attribute(GLuint location, int count, std::size_t offset, GLenum type = GL_FLOAT) {
  glEnableVertexAttribArray(location);
  glVertexAttribPointer(location, count, type, type != GL_FLOAT, sizeof(Item),
                        reinterpret_cast<void*>(offset));
  glVertexAttribDivisor(location, 1);
}

}  // namespace kinelab::render
