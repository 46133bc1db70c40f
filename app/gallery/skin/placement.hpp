#pragma once

#include "render/draw/mesh.hpp"
#include "sim/retarget/puppet.hpp"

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

// Stands a humanoid at the origin, facing +z, as tall as a person. The bounds are what it can reach from
// there.
Placement place_as_a_person(const sim::Puppet& puppet);

}  // namespace kinelab::app
