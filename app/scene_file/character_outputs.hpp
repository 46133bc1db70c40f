// What a scene file's characters give to --gltf, --joints, --bvh and the window, at a time in seconds.
#pragma once

#include "app/scene/abilities.hpp"
#include "app/scene/plays_motion.hpp"
#include "app/scene_file/assembly.hpp"

namespace kinelab::app {

std::vector<sim::PosedCharacter> posed_characters(std::span<const Part> parts, double time);
// In each character's own units and axes. With several characters, a joint is called NAME.JOINT.
std::vector<JointPosition> character_joints(std::span<const Part> parts, double time);
std::vector<MotionStatus> character_motions(std::span<const Part> parts, double time);

// The characters whose motions were made for other skeletons.
std::vector<const Part*> retargeted_parts(std::span<const Part> parts);
// There must be such a character. Throws sim::InputError if there are several.
std::string character_bvh(std::span<const Part> parts, std::optional<Clip> sampling);

}  // namespace kinelab::app
