#pragma once

#include "render/draw/draw_list.hpp"
#include "sim/skin/skinning.hpp"

namespace kinelab::app {

// A character's meshes and textures as the renderer takes them.
class CharacterView {
 public:
  // With a joint, the meshes are coloured by its weights in place of their materials.
  CharacterView(std::shared_ptr<const sim::Character> character, std::optional<int> weighed_joint);

  // Adds a mesh for each part, which the vertex shader skins. `bounds` is roughly where they will be.
  void draw(const sim::CharacterPose& pose, std::span<const glm::dmat4> world,
            std::span<const sim::PosedSkin> skins, const glm::dmat4& to_stage, const render::Bounds& bounds,
            bool wireframe, render::DrawList& list) const;

  std::optional<int> weighed_joint() const { return weighed_joint_; }

 private:
  std::shared_ptr<const sim::Character> character_;
  std::optional<int> weighed_joint_;
  std::vector<std::shared_ptr<const render::Geometry>> geometries_;
  std::vector<render::Material> materials_;
};

}  // namespace kinelab::app
