#include "render/surfaces.hpp"

#include <algorithm>

#include "render/solids.hpp"

namespace kinelab::render {

namespace {

// Where a translucent mesh is this opaque, as most of a lock of hair is, it is drawn as a solid. The depth
// buffer then sorts it, which the order of whole meshes cannot.
constexpr float solid_opacity = 0.99F;
constexpr float faintest_opacity = 1 / 255.0F;
constexpr float above_any_opacity = 1e30F;

// `unseen` is GL_BACK, GL_FRONT or GL_NONE.
void draw_sides(const Mesh& mesh, const GpuGeometry& geometry, GLenum unseen) {
  glFrontFace(mesh.is_mirrored ? GL_CW : GL_CCW);
  if (unseen != GL_NONE) {
    glEnable(GL_CULL_FACE);
    glCullFace(unseen);
  }
  geometry.draw();
  glDisable(GL_CULL_FACE);
  glFrontFace(GL_CCW);
}

// Takes the z axis from 0 to 1 onto the segment, and x toward `side`.
glm::mat4x3 along(glm::vec3 from, glm::vec3 to, float radius, glm::vec3 side) {
  const glm::vec3 axis = glm::normalize(to - from + 1e-15F);
  if (glm::length(glm::cross(axis, side)) < 1e-3F)
    side = std::abs(axis.x) < 0.7F ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0);
  const glm::vec3 y = glm::normalize(glm::cross(axis, side));
  return {radius * glm::cross(y, axis), radius * y, to - from, from};
}

void add_box(Bounds& bounds, const Bounds& box, const glm::mat4& transform) {
  for (int corner = 0; corner < 8 && !box.empty(); ++corner) {
    bounds.add(transform *
               glm::vec4(glm::mix(box.low, box.high, glm::bvec3(corner & 1, corner & 2, corner & 4)), 1));
  }
}

}  // namespace

void Surfaces::update(const DrawList& list) {
  const auto is_abandoned = [](const auto& entry) { return entry.first.use_count() == 1; };
  std::erase_if(shared_, is_abandoned);
  std::erase_if(textures_, is_abandoned);
  bounds_ = {};
  geometry_of_mesh_.clear();
  std::size_t changing = 0;
  for (const Mesh& mesh : list.meshes) {
    GpuGeometry* geometry = nullptr;
    if (mesh.shared_geometry) {
      const auto [entry, is_new] = shared_.try_emplace(mesh.shared_geometry);
      geometry = &entry->second;
      if (is_new) geometry->update(*mesh.shared_geometry);
    } else {
      if (changing == changing_.size()) changing_.emplace_back();
      geometry = &changing_[changing++];
      geometry->update(mesh.geometry);
    }
    geometry_of_mesh_.push_back(geometry);
    if (geometry->influences_per_vertex() > 0) {
      add_box(bounds_, mesh.skinned_bounds, glm::mat4(1));
    } else if (mesh.material.casts_shadow) {
      add_box(bounds_, geometry->bounds(), mesh.transform);
    }
    keep_texture(mesh.material.texture);
    keep_texture(mesh.material.emission_texture);
    keep_texture(mesh.material.normal_texture);
  }
  update_solids(list);
}

void Surfaces::keep_texture(const std::shared_ptr<const Texture>& texture) {
  if (!texture || textures_.contains(texture)) return;
  upload_texture(textures_[texture], *texture, texture->is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8);
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

void Surfaces::update_solids(const DrawList& list) {
  for (Solid* solid : {&spheres_, &boxes_, &rods_, &bones_}) solid->instances.clear();
  for (const Sphere& sphere : list.spheres) {
    glm::mat4x3 model(sphere.radius);
    model[3] = sphere.center;
    spheres_.instances.push_back({model, sphere.color});
    bounds_.add(sphere.center, std::abs(sphere.radius));
  }
  for (const Box& box : list.boxes) {
    const glm::mat3 turn = glm::mat3_cast(box.rotation);
    const glm::vec3 half = box.half_size;
    boxes_.instances.push_back(
        {{turn[0] * half.x, turn[1] * half.y, turn[2] * half.z, box.center}, box.color});
    add_box(bounds_, {glm::vec3(-1), glm::vec3(1)}, glm::mat4(boxes_.instances.back().model));
  }
  const auto add_segment = [&](Solid& solid, const auto& segment, glm::vec3 side) {
    solid.instances.push_back({along(segment.from, segment.to, segment.radius, side), segment.color});
    bounds_.add(segment.from, segment.radius);
    bounds_.add(segment.to, segment.radius);
  };
  for (const Rod& rod : list.rods) add_segment(rods_, rod, {1, 0, 0});
  for (const Bone& bone : list.bones) add_segment(bones_, bone, bone.side);

  const auto send = [](Solid& solid, int detail, const auto& make) {
    if (solid.instances.empty()) return;
    if (std::exchange(solid.detail, detail) != detail) solid.geometry.update(make());
    solid.geometry.bind();
    solid.buffer.fill(GL_ARRAY_BUFFER, solid.instances);
    instance_attribute<Instance>(3, 4, offsetof(Instance, color));
    for (GLuint column = 0; column < 4; ++column)
      instance_attribute<Instance>(4 + column, 3, column * sizeof(glm::vec3));
  };
  // The more spheres there are, the smaller each is likely to look.
  const std::size_t count = list.spheres.size();
  const int segments = count <= 20 ? 64 : count <= 200 ? 32 : count <= 3000 ? 16 : 8;
  send(spheres_, segments, [&] { return solids::sphere(segments); });
  send(boxes_, 1, solids::box);
  send(rods_, 1, solids::rod);
  send(bones_, 1, solids::bone);
}

void Surfaces::set_joints(const Mesh& mesh, const GpuGeometry& geometry, const Program& program) {
  matrices_.fill(matrices_unit, GL_RGBA32F, mesh.joint_matrices);
  motions_.fill(motions_unit, GL_RGBA32F, mesh.joint_motions);
  program.set("influences_per_vertex", geometry.influences_per_vertex());
  program.set("has_motions", mesh.joint_motions.empty() ? 0 : 1);
}

Program Surfaces::use_material(const Mesh& mesh, const GpuGeometry& geometry, const Pass& pass) {
  const Material& material = mesh.material;
  const bool is_skinned = geometry.influences_per_vertex() > 0;
  const Program program =
      pass.use((is_skinned ? skinned : 0U) | (material.texture ? textured : 0U) |
               (material.pattern == Pattern::woven ? woven : 0U) | (material.faceted ? faceted : 0U) |
               (material.cutout > 0 || material.is_translucent ? cutout : 0U) |
               (material.is_unlit ? unlit : 0U) | (material.emission_texture ? emission_textured : 0U) |
               (material.normal_texture ? normal_textured : 0U));
  program.set("model", mesh.transform);
  program.set("front_color", pass.only_wireframes ? Color(0.04F, 0.05F, 0.07F, 0.6F) : material.color);
  program.set("back_color", material.back_color.value_or(material.color));
  program.set("shininess", material.shininess);
  program.set("emission", material.emission);
  program.set("normal_scale", material.normal_scale);
  if (is_skinned) set_joints(mesh, geometry, program);
  if (material.texture) bind_texture(image_unit, GL_TEXTURE_2D, textures_.at(material.texture));
  if (material.emission_texture)
    bind_texture(emission_unit, GL_TEXTURE_2D, textures_.at(material.emission_texture));
  if (material.normal_texture)
    bind_texture(normal_unit, GL_TEXTURE_2D, textures_.at(material.normal_texture));
  return program;
}

void Surfaces::draw_mesh(const Mesh& mesh, const GpuGeometry& geometry, const Pass& pass) {
  const Material& material = mesh.material;
  if ((pass.only_shadow_casters && !material.casts_shadow) || (pass.only_wireframes && !material.wireframe))
    return;
  float least_opacity = material.cutout;
  if (material.is_translucent)
    least_opacity = std::max(least_opacity, pass.leaves_translucent ? solid_opacity : faintest_opacity);
  const Program program = use_material(mesh, geometry, pass);
  program.set("drawn_opacities", glm::vec2(least_opacity, above_any_opacity));
  program.set("is_translucent", material.is_translucent && !pass.leaves_translucent ? 1 : 0);
  draw_sides(mesh, geometry, material.is_double_sided ? GL_NONE : GL_BACK);
}

void Surfaces::draw_translucent(const DrawList& list, const Pass& pass, glm::vec3 eye) {
  translucent_.clear();
  auto next_geometry = geometry_of_mesh_.begin();
  for (const Mesh& mesh : list.meshes) {
    const GpuGeometry* geometry = *next_geometry++;
    if (mesh.material.is_translucent) translucent_.emplace_back(&mesh, geometry);
  }
  std::ranges::stable_sort(translucent_, {}, [eye](const auto& entry) {
    const float distance = glm::distance(entry.first->center, eye);
    return std::pair(entry.first->material.layer, std::isnan(distance) ? 0 : -distance);
  });
  for (const auto& [mesh, geometry] : translucent_) {
    const Program program = use_material(*mesh, *geometry, pass);
    program.set("drawn_opacities",
                glm::vec2(std::max(mesh->material.cutout, faintest_opacity), solid_opacity));
    program.set("is_translucent", 1);
    if (mesh->material.is_double_sided) draw_sides(*mesh, *geometry, GL_FRONT);  // the far side of a shell
    draw_sides(*mesh, *geometry, GL_BACK);
  }
}

void Surfaces::draw(const DrawList& list, const Pass& pass) {
  auto geometry = geometry_of_mesh_.begin();
  for (const Mesh& mesh : list.meshes) draw_mesh(mesh, **geometry++, pass);
  for (const Solid* solid : {&spheres_, &boxes_, &rods_, &bones_}) {
    if (solid->instances.empty() || pass.only_wireframes) continue;
    const Program program = pass.use(instanced | (solid == &boxes_ || solid == &bones_ ? faceted : 0U));
    program.set("front_color", Color(1));
    program.set("back_color", Color(1));
    program.set("shininess", Material().shininess);
    solid->geometry.draw(solid->instances.size());
  }
}

}  // namespace kinelab::render
