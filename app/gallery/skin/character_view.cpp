#include "app/gallery/skin/character_view.hpp"

#include <map>

namespace kinelab::app {

namespace {

using render::srgb;
using sim::Character;

const std::vector<render::Color>& weight_colors() {
  static const std::vector<render::Color> colors{srgb(0x35508f), srgb(0x23a3b0), srgb(0x7ccb62),
                                                 srgb(0xf5c542), srgb(0xe0432d)};
  return colors;
}

std::vector<render::Color> colors_by_weight(const Character& character, const Character::Part& part,
                                            int joint) {
  std::vector<float> weights(part.positions.size(), part.skin < 0 && part.joint == joint ? 1 : 0);
  for (std::size_t i = 0; i < part.influences.size(); ++i) {
    if (character.skins[part.skin].joints[part.influences[i].joint] == joint)
      weights[i / part.influences_per_vertex] += part.influences[i].weight;
  }
  std::vector<render::Color> colors;
  for (const float weight : weights) colors.push_back(render::color_at(weight_colors(), weight));
  return colors;
}

glm::vec4 xyzw(const glm::dquat& q) { return {q.x, q.y, q.z, q.w}; }

// Each image with each sampler is copied once.
class Textures {
 public:
  explicit Textures(const std::vector<sim::Image>& images) : images_(images) {}

  std::shared_ptr<const render::Texture> of(const Character::Material::Texture& source, bool is_srgb = true) {
    if (source.image < 0) return {};
    const sim::Image& image = images_[source.image];
    const auto wrap_u = static_cast<Wrap>(source.wrap_u);
    const auto wrap_v = static_cast<Wrap>(source.wrap_v);
    auto& texture = made_[{source.image, wrap_u, wrap_v, source.is_blocky, is_srgb}];
    if (!texture)
      texture = std::make_shared<render::Texture>(
          render::Texture{image.width, image.height, image.bytes, wrap_u, wrap_v, source.is_blocky, is_srgb});
    return texture;
  }

 private:
  using Wrap = render::Texture::Wrap;
  const std::vector<sim::Image>& images_;
  std::map<std::tuple<int, Wrap, Wrap, bool, bool>, std::shared_ptr<const render::Texture>> made_;
};

render::Material material_of(const Character::Part& part, Textures& textures) {
  const Character::Material& source = part.material;
  render::Material material{.color = source.color,
                            .cutout = source.cutout,
                            .faceted = part.normals.empty(),
                            .is_double_sided = source.is_double_sided,
                            .is_unlit = source.is_unlit,
                            .roughness = source.roughness,
                            .metallic = source.metallic,
                            .is_translucent = source.is_translucent,
                            .layer = source.layer,
                            .normal_scale = source.normal_scale,
                            .occlusion_strength = source.occlusion_strength};
  if (!part.uvs.empty())
    material.texture = textures.of({source.image, source.wrap_u, source.wrap_v, source.is_blocky});
  if (!part.emission_uvs.empty()) material.emission_texture = textures.of(source.emission_texture);
  if (material.emission_texture || source.emission_texture.image < 0) material.emission = source.emission;
  if (!part.normal_uvs.empty())
    material.normal_texture = textures.of(source.normal_texture, /*is_srgb=*/false);
  if (!part.occlusion_uvs.empty())
    material.occlusion_texture = textures.of(source.occlusion_texture, /*is_srgb=*/false);
  if (!part.metal_roughness_uvs.empty()) {
    material.metal_roughness_texture = textures.of(source.metal_roughness_texture, /*is_srgb=*/false);
    material.roughness = source.roughness_scale;
  }
  return material;
}

// The mean of a few vertices, skinned if the part is.
glm::dvec3 center_of(const Character::Part& part, const sim::PosedSkin* skin) {
  constexpr std::size_t samples = 64;
  const std::size_t count = part.influences_per_vertex;
  glm::dvec4 sum(0);
  for (std::size_t i = 0; i < part.positions.size(); i += part.positions.size() / samples + 1) {
    const glm::dvec3 vertex = part.positions[i];
    sum += glm::dvec4(
        skin ? skin->deform(vertex, std::span(part.influences).subspan(i * count, count)) : vertex, 1);
  }
  return sum / std::max(sum.w, 1.0);
}

}  // namespace

CharacterView::CharacterView(std::shared_ptr<const Character> character, std::optional<int> weighed_joint)
    : character_(std::move(character)), weighed_joint_(weighed_joint) {
  Textures textures(character_->images);
  for (const Character::Part& part : character_->parts) {
    render::Geometry geometry{
        part.positions, part.normals,
        part.uvs,       weighed_joint ? colors_by_weight(*character_, part, *weighed_joint) : part.colors,
        part.triangles, part.influences_per_vertex};
    for (const auto& [joint, weight] : part.influences) geometry.influences.push_back({joint, weight});
    geometry.emission_uvs = part.emission_uvs;
    geometry.normal_uvs = part.normal_uvs;
    geometry.metal_roughness_uvs = part.metal_roughness_uvs;
    geometry.occlusion_uvs = part.occlusion_uvs;
    geometries_.push_back(std::make_shared<render::Geometry>(std::move(geometry)));
    materials_.push_back(weighed_joint ? render::Material{.faceted = part.normals.empty(),
                                                          .is_double_sided = part.material.is_double_sided}
                                       : material_of(part, textures));
  }
}

void CharacterView::draw(const sim::CharacterPose& pose, std::span<const glm::dmat4> world,
                         std::span<const sim::PosedSkin> skins, const glm::dmat4& to_stage,
                         const render::Bounds& bounds, bool wireframe, render::DrawList& list) const {
  if (weighed_joint_) list.color_bar = {"weight", 0, 1, weight_colors()};
  for (std::size_t i = 0; i < geometries_.size(); ++i) {
    const Character::Part& part = character_->parts[i];
    const sim::PosedSkin* skin = part.skin < 0 ? nullptr : &skins[part.skin];
    render::Mesh& mesh = list.meshes.add();
    mesh.material = materials_[i];
    mesh.material.wireframe = wireframe;
    const std::vector<double>& weights = pose.morph_weights[part.joint];
    if (part.morphs.empty() || std::ranges::count(weights, 0) == std::ssize(weights)) {
      mesh.shared_geometry = geometries_[i];
    } else {
      mesh.geometry = *geometries_[i];
      sim::apply_morphs(part, weights, mesh.geometry.positions, mesh.geometry.normals);
    }
    mesh.transform = skin ? to_stage : to_stage * world[part.joint];
    mesh.is_mirrored = sim::is_mirrored(*character_, part, world);
    if (mesh.material.is_translucent) mesh.center = mesh.transform * glm::vec4(center_of(part, skin), 1);
    if (!skin) continue;
    mesh.joint_matrices.assign(skin->matrices.begin(), skin->matrices.end());
    for (const auto& [real, dual] : skin->motions) mesh.joint_motions.push_back({xyzw(real), xyzw(dual)});
    mesh.skinned_bounds = bounds;
  }
}

}  // namespace kinelab::app
