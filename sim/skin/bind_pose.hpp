#pragma once

#include "sim/skin/character.hpp"

namespace kinelab::sim {

// The pose that the skins were bound in, where they are not deformed. It comes from the inverse bind
// matrices, since a file's nodes may be saved in any pose. A joint of no skin keeps its own transform.
Pose bind_pose(const Character& character);

// The animation at a time or, if it is null, the bind pose.
CharacterPose pose_of(const Character& character, const Character::Animation* animation, double time);

}  // namespace kinelab::sim
