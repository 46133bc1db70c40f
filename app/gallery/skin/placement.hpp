#pragma once

#include "render/draw/mesh.hpp"
#include "sim/skin/character.hpp"

namespace kinelab::app {

// Where a character is shown. Its own numbers stay in its file's frame.
struct Placement {
  glm::dmat4 to_stage{1};
  render::Bounds bounds;  // on the stage
  float reach = 1;        // from the centre of the bounds to the farthest vertex
};

// Turns the character upright and to the front, and stands the whole of the clip on the ground, 3 m from
// corner to corner. `animation` may be null for the rest pose.
Placement place_on_stage(const sim::Character& character, const sim::Character::Animation* animation,
                         const glm::dmat3& upright_turn);

}  // namespace kinelab::app
