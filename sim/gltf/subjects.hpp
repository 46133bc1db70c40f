// What a scene gives to be written as glTF, once for each frame.
#pragma once

#include <memory>

#include "sim/skin/skinning.hpp"

namespace kinelab::sim {

struct PosedCharacter {
  std::string name;
  std::shared_ptr<const Character> character;  // the same one from frame to frame
  CharacterPose pose;
  glm::dmat4 placement{1};  // from the character's own space to the world
  SkinningMethod method = SkinningMethod::linear;
};

// A mesh whose vertices move freely, such as cloth. One that is in no triangle or line is a loose point.
struct MovingMesh {
  std::string name;
  Character::Part part;  // in the world, with no skin and no morph targets
  std::vector<glm::uvec2> lines;
  // Otherwise it is shaded flat. Vertices at one place share a normal, unless the part gives them two.
  bool is_smooth = true;
  std::shared_ptr<const Character> owner_of_images;  // that the part's material refers to
};

struct Subjects {
  std::vector<MovingMesh> meshes;
  std::vector<PosedCharacter> characters;

  bool empty() const { return meshes.empty() && characters.empty(); }
};

}  // namespace kinelab::sim
