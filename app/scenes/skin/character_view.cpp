#include "app/scenes/skin/character_view.hpp"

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

}  // namespace

CharacterView::CharacterView(std::shared_ptr<const Character> character, std::optional<int> weighed_joint)
    : character_(std::move(character)), weighed_joint_(weighed_joint) {
  using Wrap = render::Texture::Wrap;
  std::map<std::tuple<int, Wrap, Wrap, bool>, std::shared_ptr<const render::Texture>> textures;
  for (const Character::Part& part : character_->parts) {
    render::Geometry geometry{
        part.positions, part.normals,
        part.uvs,       weighed_joint ? colors_by_weight(*character_, part, *weighed_joint) : part.colors,
        part.triangles, part.influences_per_vertex};
    for (const auto& [joint, weight] : part.influences) geometry.influences.push_back({joint, weight});
    geometries_.push_back(std::make_shared<render::Geometry>(std::move(geometry)));

    render::Material& material = materials_.emplace_back(render::Material{.faceted = part.normals.empty()});
    if (weighed_joint) continue;
    const Character::Material& source = part.material;
    material.color = source.color;
    material.cutout = source.cutout;
    if (source.image < 0 || part.uvs.empty()) continue;
    const sim::Image& image = character_->images[source.image];
    const auto wrap_u = static_cast<Wrap>(source.wrap_u);
    const auto wrap_v = static_cast<Wrap>(source.wrap_v);
    auto& texture = textures[{source.image, wrap_u, wrap_v, source.is_blocky}];
    if (!texture)
      texture = std::make_shared<render::Texture>(
          render::Texture{image.width, image.height, image.bytes, wrap_u, wrap_v, source.is_blocky});
    material.texture = texture;
  }
}

void CharacterView::draw(const sim::CharacterPose& pose, std::span<const glm::dmat4> world,
                         std::span<const sim::PosedSkin> skins, const glm::mat4& to_stage,
                         const render::Bounds& bounds, bool wireframe, render::DrawList& list) const {
  if (weighed_joint_) list.color_bar = {"weight", 0, 1, weight_colors()};
  for (std::size_t i = 0; i < geometries_.size(); ++i) {
    const Character::Part& part = character_->parts[i];
    render::Mesh& mesh = list.meshes.add();
    mesh.material = materials_[i];
    mesh.material.wireframe = wireframe;
    if (part.morphs.empty()) {
      mesh.shared_geometry = geometries_[i];
    } else {
      mesh.geometry = *geometries_[i];
      sim::apply_morphs(part, pose.morph_weights[part.joint], mesh.geometry.positions, mesh.geometry.normals);
    }
    mesh.transform = part.skin < 0 ? to_stage * glm::mat4(world[part.joint]) : to_stage;
    if (part.skin < 0) continue;
    const sim::PosedSkin& skin = skins[part.skin];
    mesh.joint_matrices.assign(skin.matrices.begin(), skin.matrices.end());
    for (const auto& [real, dual] : skin.motions) mesh.joint_motions.push_back({xyzw(real), xyzw(dual)});
    mesh.skinned_bounds = bounds;
  }
}

}  // namespace kinelab::app
