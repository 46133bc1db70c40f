#pragma once

#include "app/gallery/motion/character_motion.hpp"
#include "app/gallery/skin/character_view.hpp"

namespace kinelab::app {

// A character's parts as one mesh, in its own space.
Body skinned_body(const sim::Character& character, const sim::CharacterPose& pose,
                  sim::SkinningMethod method = sim::SkinningMethod::linear);

// A character with its motion, among other things in a scene. Copies share all that is large.
struct Actor {
  explicit Actor(std::shared_ptr<const sim::Character> shape)
      : character(std::move(shape)), view(std::make_shared<CharacterView>(character, std::nullopt)) {}

  // All that drawing one frame needs.
  struct Stance {
    double frame;
    sim::CharacterPose pose;
    std::vector<glm::dmat4> joints;
    std::vector<sim::PosedSkin> skins;
  };
  Stance stance(double frame) const;

  // Each of these is in the space that `placement` leads to.
  glm::vec3 hips(const sim::CharacterPose& pose) const;
  Body body(const sim::CharacterPose& pose) const;
  Body body(double frame) const { return body(motion->pose(frame)); }
  sim::PosedCharacter posed(std::string name, double frame) const;
  // `to_stage` comes after the placement.
  void draw(const Stance& stance, const glm::dmat4& to_stage, render::DrawList& list) const;

  std::shared_ptr<const sim::Character> character;
  std::shared_ptr<const CharacterView> view;
  std::shared_ptr<const CharacterMotion> motion;
  glm::dmat4 placement{1};
};

}  // namespace kinelab::app
