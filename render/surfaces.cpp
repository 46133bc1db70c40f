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

const Mesh& mesh_at(const DrawList& list, std::size_t index) {
  return list.meshes.begin()[static_cast<std::ptrdiff_t>(index)];
}

// `unseen` is GL_BACK, GL_FRONT or GL_NONE.
void draw_sides(const Mesh& mesh, const GpuGeometry& geometry, const Patch& patch, GLenum unseen) {
  glFrontFace(mesh.is_mirrored ? GL_CW : GL_CCW);
  if (unseen != GL_NONE) {
    glEnable(GL_CULL_FACE);
    glCullFace(unseen);
  }
  geometry.draw(patch.first, patch.count);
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
  for (int corner = 0; corner < 8 && !box.empty(); ++corner)
    bounds.add(transform * glm::vec4(corner_of(box, corner), 1));
}

void add_mesh(Extent& extent, const Mesh& mesh, const GpuGeometry& geometry,
              std::span<const glm::vec3> vertices) {
  if (geometry.influences_per_vertex() == 0)
    return vertices.empty() ? extent.add(geometry.bounds(), mesh.transform)
                            : extent.add(vertices, mesh.transform);
  // A linear blend lies between the places to which each joint alone would take a vertex. A blend of dual
  // quaternions bulges beyond them.
  const std::span<const Bounds> boxes = geometry.joint_bounds();
  if (!mesh.joint_motions.empty() || boxes.size() > mesh.joint_matrices.size()) return extent.make_endless();
  for (std::size_t joint = 0; joint < boxes.size(); ++joint)
    extent.add(boxes[joint], mesh.transform * mesh.joint_matrices[joint]);
}

}  // namespace

void Surfaces::update(const DrawList& list, Extent& extent) {
  const auto is_abandoned = [](const auto& entry) { return entry.first.use_count() == 1; };
  std::erase_if(shared_, is_abandoned);
  std::erase_if(textures_, is_abandoned);
  bounds_ = {};
  pieces_.clear();
  std::size_t changing = 0, index = 0;
  for (const Mesh& mesh : list.meshes) {
    GpuGeometry* geometry = nullptr;
    std::span<const Patch> patches;
    float spacing = 0;
    std::span<const glm::vec3> vertices;  // if they change
    if (mesh.shared_geometry && !Tailor::is_needed(mesh)) {
      const auto [entry, is_new] = shared_.try_emplace(mesh.shared_geometry);
      geometry = &entry->second;
      if (is_new) geometry->update(*mesh.shared_geometry);
    } else {
      if (changing == changing_.size()) changing_.emplace_back();
      Changing& own = changing_[changing++];
      geometry = &own.geometry;
      const Geometry& drawn = Tailor::is_needed(mesh) ? own.tailor.sew(mesh) : mesh.geometry;
      geometry->update(drawn);
      vertices = drawn.positions;
      if (mesh.print) patches = own.tailor.patches();
      spacing = own.tailor.spacing();
    }
    if (patches.empty()) pieces_.push_back({index, geometry, {0, geometry->triangles(), -1}, spacing});
    for (const Patch& patch : patches) {
      pieces_.push_back({index, geometry, patch, spacing});
      if (patch.texture >= 0) keep_texture(mesh.print->textures[patch.texture]);
    }
    ++index;
    add_mesh(extent, mesh, *geometry, vertices);
    if (geometry->influences_per_vertex() > 0) {
      add_box(bounds_, mesh.skinned_bounds, glm::mat4(1));
    } else if (mesh.material.casts_shadow) {
      add_box(bounds_, geometry->bounds(), mesh.transform);
    }
    keep_texture(mesh.material.texture);
    keep_texture(mesh.material.emission_texture);
    keep_texture(mesh.material.normal_texture);
    keep_texture(mesh.material.metal_roughness_texture);
    keep_texture(mesh.material.occlusion_texture);
  }
  update_solids(list);
  for (const Solid* solid : {&spheres_, &boxes_, &rods_, &bones_}) {
    const Bounds own{{-1, -1, solid == &rods_ || solid == &bones_ ? 0 : -1}, glm::vec3(1)};
    for (const Instance& instance : solid->instances) extent.add(own, glm::mat4(instance.model));
  }
}

void Surfaces::keep_texture(const std::shared_ptr<const Texture>& texture) {
  if (!texture || textures_.contains(texture)) return;
  upload_texture(textures_[texture], *texture, texture->is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8);
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

template <class Make>
void Surfaces::send(Solid& solid, int detail, const Make& make) {
  if (solid.instances.empty()) return;
  if (std::exchange(solid.detail, detail) != detail) solid.geometry.update(make());
  solid.geometry.bind();
  solid.buffer.fill(GL_ARRAY_BUFFER, solid.instances);
  instance_attribute<Instance>(3, 4, offsetof(Instance, color));
  for (GLuint column = 0; column < 4; ++column)
    instance_attribute<Instance>(4 + column, 3, column * sizeof(glm::vec3));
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

  send(boxes_, 1, solids::box);
  send(rods_, 1, solids::rod);
  send(bones_, 1, solids::bone);
}

// An outline of n sides falls short of a circle by π²/2n² of its radius.
void Surfaces::fit_spheres(const Camera& camera, float picture_height) {
  constexpr float tolerance = 0.15F;  // pixels
  const glm::mat4 view_projection = camera.projection * camera.view;
  float largest = 0;  // radius over depth
  for (const Instance& sphere : spheres_.instances) {
    const float depth = (view_projection * glm::vec4(sphere.model[3], 1)).w;
    largest = std::max(largest, std::abs(sphere.model[0].x / depth));
  }
  const float pixels = largest * std::abs(camera.projection[1][1]) * picture_height / 2;
  const float needed = glm::pi<float>() * std::sqrt(pixels / (2 * tolerance));
  // A crowd of them must do with fewer.
  const std::size_t count = spheres_.instances.size();
  const float most = count <= 20 ? 64 : count <= 200 ? 32 : count <= 3000 ? 16 : 8;
  const int segments = 8 * static_cast<int>(std::ceil(std::max(8.0F, std::min(most, needed)) / 8));
  send(spheres_, segments, [&] { return solids::sphere(segments); });
}

std::size_t Surfaces::triangles() const {
  std::size_t count = 0;
  for (const Piece& piece : pieces_) count += piece.patch.count;
  for (const Solid* solid : {&spheres_, &boxes_, &rods_, &bones_})
    count += solid->instances.size() * solid->geometry.triangles();
  return count;
}

void Surfaces::set_joints(const Mesh& mesh, const GpuGeometry& geometry, const Program& program) {
  matrices_.fill(matrices_unit, GL_RGBA32F, mesh.joint_matrices);
  motions_.fill(motions_unit, GL_RGBA32F, mesh.joint_motions);
  program.set("influences_per_vertex", geometry.influences_per_vertex());
  program.set("has_motions", mesh.joint_motions.empty() ? 0 : 1);
}

Program Surfaces::use_material(const Mesh& mesh, const Piece& piece, const Pass& pass) {
  constexpr float back_paleness = 0.3F;  // of cloth, whose dye is on its front
  const Material& material = mesh.material;
  const bool is_skinned = piece.geometry->influences_per_vertex() > 0;
  unsigned variants = (is_skinned ? skinned : 0U) | (material.pattern == Pattern::woven ? woven : 0U) |
                      (material.faceted ? faceted : 0U) | (material.is_cloth ? cloth : 0U) |
                      (material.cutout > 0 || material.is_translucent ? cutout : 0U) |
                      (material.is_unlit ? unlit : 0U) | (material.emission != glm::vec3(0) ? emissive : 0U);
  const auto use_texture = [&](const std::shared_ptr<const Texture>& texture, TextureUnit unit,
                               Variant variant) {
    if (!texture) return;
    bind_texture(unit, GL_TEXTURE_2D, textures_.at(texture));
    variants |= variant;
  };
  use_texture(piece.patch.texture < 0 ? material.texture : mesh.print->textures[piece.patch.texture],
              image_unit, textured);
  use_texture(material.emission_texture, emission_unit, emission_textured);
  use_texture(material.normal_texture, normal_unit, normal_textured);
  use_texture(material.metal_roughness_texture, metal_roughness_unit, metal_roughness_textured);
  use_texture(material.occlusion_texture, occlusion_unit, occlusion_textured);
  const Program program = pass.use(variants);
  program.set("model", mesh.transform);
  program.set("front_color", pass.only_wireframes ? Color(0.04F, 0.05F, 0.07F, 0.6F) : material.color);
  program.set("back_color", material.back_color.value_or(material.color));
  program.set("back_paleness", material.back_color ? 0 : back_paleness);
  program.set("vertex_spacing", piece.spacing);
  program.set("roughness", material.roughness);
  program.set("metallic", material.metallic);
  program.set("emission", material.emission);
  program.set("normal_scale", material.normal_scale);
  program.set("occlusion_strength", material.occlusion_strength);
  if (is_skinned) set_joints(mesh, *piece.geometry, program);
  return program;
}

void Surfaces::draw_piece(const Mesh& mesh, const Piece& piece, const Pass& pass) {
  const Material& material = mesh.material;
  if ((pass.only_shadow_casters && !material.casts_shadow) || (pass.only_wireframes && !material.wireframe))
    return;
  float least_opacity = material.cutout;
  if (material.is_translucent)
    least_opacity = std::max(least_opacity, pass.leaves_translucent ? solid_opacity : faintest_opacity);
  const Program program = use_material(mesh, piece, pass);
  program.set("drawn_opacities", glm::vec2(least_opacity, above_any_opacity));
  program.set("is_translucent", material.is_translucent && !pass.leaves_translucent ? 1 : 0);
  draw_sides(mesh, *piece.geometry, piece.patch, material.is_double_sided ? GL_NONE : GL_BACK);
}

void Surfaces::draw_translucent(const DrawList& list, const Pass& pass, glm::vec3 eye) {
  translucent_.clear();
  for (const Piece& piece : pieces_) {
    const Mesh& mesh = mesh_at(list, piece.mesh);
    if (mesh.material.is_translucent) translucent_.emplace_back(&mesh, &piece);
  }
  std::ranges::stable_sort(translucent_, {}, [eye](const auto& entry) {
    const float distance = glm::distance(entry.first->center, eye);
    return std::pair(entry.first->material.layer, std::isnan(distance) ? 0 : -distance);
  });
  for (const auto& [mesh, piece] : translucent_) {
    const Program program = use_material(*mesh, *piece, pass);
    program.set("drawn_opacities",
                glm::vec2(std::max(mesh->material.cutout, faintest_opacity), solid_opacity));
    program.set("is_translucent", 1);
    if (mesh->material.is_double_sided)
      draw_sides(*mesh, *piece->geometry, piece->patch, GL_FRONT);  // the far side of a shell
    draw_sides(*mesh, *piece->geometry, piece->patch, GL_BACK);
  }
}

void Surfaces::draw(const DrawList& list, const Pass& pass) {
  for (const Piece& piece : pieces_) draw_piece(mesh_at(list, piece.mesh), piece, pass);
  // Solids are closed, so their far sides cannot be seen. But a script's camera or bulb may be inside one.
  if (list.lights.empty()) glEnable(GL_CULL_FACE);
  glCullFace(GL_BACK);
  for (const Solid* solid : {&spheres_, &boxes_, &rods_, &bones_}) {
    if (solid->instances.empty() || pass.only_wireframes) continue;
    const Program program = pass.use(instanced | (solid == &boxes_ || solid == &bones_ ? faceted : 0U));
    program.set("front_color", Color(1));
    program.set("back_color", Color(1));
    program.set("roughness", Material().roughness);
    solid->geometry.draw(0, solid->geometry.triangles(), solid->instances.size());
  }
  glDisable(GL_CULL_FACE);
}

}  // namespace kinelab::render
