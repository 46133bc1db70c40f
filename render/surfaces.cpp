#include "render/surfaces.hpp"

#include "render/solids.hpp"

namespace kinelab::render {

namespace {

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
    if (const auto& texture = mesh.material.texture; texture && !textures_.contains(texture)) {
      upload_texture(textures_[texture], *texture, GL_SRGB8_ALPHA8);
      glGenerateMipmap(GL_TEXTURE_2D);
      glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    }
  }
  update_solids(list);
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

void Surfaces::draw_mesh(const Mesh& mesh, const GpuGeometry& geometry, const Pass& pass) {
  const Material& material = mesh.material;
  if ((pass.only_shadow_casters && !material.casts_shadow) || (pass.only_wireframes && !material.wireframe))
    return;
  const bool is_skinned = geometry.influences_per_vertex() > 0;
  const Program program =
      pass.use((is_skinned ? skinned : 0U) | (material.texture ? textured : 0U) |
               (material.pattern == Pattern::woven ? woven : 0U) | (material.faceted ? faceted : 0U));
  program.set("model", mesh.transform);
  program.set("front_color", pass.only_wireframes ? Color(0.04F, 0.05F, 0.07F, 0.6F) : material.color);
  program.set("back_color", material.back_color.value_or(material.color));
  program.set("cutout", material.cutout);
  if (is_skinned) set_joints(mesh, geometry, program);
  if (material.texture) bind_texture(image_unit, GL_TEXTURE_2D, textures_.at(material.texture));
  geometry.draw();
}

void Surfaces::draw(const DrawList& list, const Pass& pass) {
  auto geometry = geometry_of_mesh_.begin();
  for (const Mesh& mesh : list.meshes) draw_mesh(mesh, **geometry++, pass);
  for (const Solid* solid : {&spheres_, &boxes_, &rods_, &bones_}) {
    if (solid->instances.empty() || pass.only_wireframes) continue;
    const Program program = pass.use(instanced | (solid == &boxes_ || solid == &bones_ ? faceted : 0U));
    program.set("front_color", Color(1));
    program.set("back_color", Color(1));
    solid->geometry.draw(solid->instances.size());
  }
}

}  // namespace kinelab::render
