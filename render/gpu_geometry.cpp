#include "render/gpu_geometry.hpp"

namespace kinelab::render {

namespace {

// An instance's matrix takes 4 to 7.
enum Location : GLuint {
  position_location,
  normal_location,
  uv_location,
  color_location,
  emission_uv_location = 8,
  normal_uv_location,
  metal_roughness_uv_location,
  occlusion_uv_location
};

template <class Vector>
void set_attribute(GLuint location, CachedBuffer& buffer, const std::vector<Vector>& values) {
  if (values.empty()) return glDisableVertexAttribArray(location);
  buffer.fill(GL_ARRAY_BUFFER, values);
  glEnableVertexAttribArray(location);
  glVertexAttribPointer(location, Vector::length(), GL_FLOAT, GL_FALSE, 0, nullptr);
}

GLint wrap_mode(Texture::Wrap wrap) {
  if (wrap == Texture::Wrap::repeat) return GL_REPEAT;
  return wrap == Texture::Wrap::clamp ? GL_CLAMP_TO_EDGE : GL_MIRRORED_REPEAT;
}

}  // namespace

void smooth_normals(const Geometry& geometry, std::vector<glm::vec3>& normals) {
  const std::vector<glm::vec3>& p = geometry.positions;
  normals.assign(p.size(), glm::vec3(0));
  for (const glm::uvec3& t : geometry.triangles) {
    const glm::vec3 normal = glm::cross(p[t[1]] - p[t[0]], p[t[2]] - p[t[0]]);
    for (int i = 0; i < 3; ++i) normals[t[i]] += normal;
  }
}

void GpuGeometry::update(const Geometry& geometry) {
  glBindVertexArray(vertex_array_);
  if (geometry.normals.empty()) smooth_normals(geometry, normals_);
  set_attribute(position_location, attributes_[position_location], geometry.positions);
  set_attribute(normal_location, attributes_[normal_location],
                geometry.normals.empty() ? normals_ : geometry.normals);
  set_attribute(color_location, attributes_[color_location], geometry.colors);
  set_attribute(uv_location, attributes_[uv_location], geometry.uvs);
  set_attribute(emission_uv_location, emission_uvs_, geometry.emission_uvs);
  set_attribute(normal_uv_location, normal_uvs_, geometry.normal_uvs);
  set_attribute(metal_roughness_uv_location, metal_roughness_uvs_, geometry.metal_roughness_uvs);
  set_attribute(occlusion_uv_location, occlusion_uvs_, geometry.occlusion_uvs);
  indices_.fill(GL_ELEMENT_ARRAY_BUFFER, geometry.triangles);
  triangles_ = geometry.triangles.size();

  bounds_ = {};
  for (const glm::vec3& position : geometry.positions) bounds_.add(position);
  influences_per_vertex_ = geometry.influences_per_vertex;
  if (influences_per_vertex_ == 0) return;
  influence_pairs_.clear();
  joint_bounds_.clear();
  for (const auto [joint, weight] : geometry.influences) {
    if (joint >= joint_bounds_.size()) joint_bounds_.resize(joint + 1);
    if (weight != 0)
      joint_bounds_[joint].add(geometry.positions[influence_pairs_.size() / influences_per_vertex_]);
    influence_pairs_.emplace_back(joint, weight);
  }
  influences_.fill(influences_unit, GL_RG32F, influence_pairs_);
}

void GpuGeometry::bind() const {
  glBindVertexArray(vertex_array_);
  glVertexAttrib4f(color_location, 1, 1, 1, 1);  // for when there are no colours
  if (influences_per_vertex_ > 0) influences_.bind(influences_unit);
}

void GpuGeometry::draw(std::size_t first, std::size_t count, std::size_t instances) const {
  if (count == 0) return;
  bind();
  const std::size_t offset = first * sizeof(glm::uvec3);
  glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(3 * count), GL_UNSIGNED_INT,
                          reinterpret_cast<void*>(offset), static_cast<GLsizei>(instances));
}

void upload_texture(GLuint name, const Texture& texture, GLint format) {
  bind_texture(image_unit, GL_TEXTURE_2D, name);
  glTexImage2D(GL_TEXTURE_2D, 0, format, texture.width, texture.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               texture.rgba.data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, texture.is_blocky ? GL_NEAREST : GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap_mode(texture.wrap_u));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap_mode(texture.wrap_v));
}

}  // namespace kinelab::render
