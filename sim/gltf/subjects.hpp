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

}  // namespace kinelab::sim
