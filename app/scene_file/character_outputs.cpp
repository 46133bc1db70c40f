#include "app/scene_file/character_outputs.hpp"

#include "app/scene_file/file_character.hpp"
#include "sim/core/require.hpp"

namespace kinelab::app {

std::vector<sim::PosedCharacter> posed_characters(std::span<const Part> parts, double time) {
  std::vector<sim::PosedCharacter> all;
  for (const Part& part : parts) {
    if (part.character)
      all.push_back(part.character->actor().posed(part.thing->name, part.character->frame_at(time)));
  }
  return all;
}

std::vector<JointPosition> character_joints(std::span<const Part> parts, double time) {
  const std::vector<sim::PosedCharacter> characters = posed_characters(parts, time);
  std::vector<JointPosition> all;
  std::vector<glm::dmat4> world;
  for (const sim::PosedCharacter& posed : characters) {
    sim::forward_kinematics(posed.character->skeleton, posed.pose.joints, world);
    const auto first = static_cast<int>(all.size());
    for (JointPosition& joint : joint_positions(posed.character->skeleton, world)) {
      if (characters.size() > 1) joint.name = posed.name + "." + joint.name;
      if (joint.parent >= 0) joint.parent += first;
      all.push_back(std::move(joint));
    }
  }
  return all;
}

std::vector<MotionStatus> character_motions(std::span<const Part> parts, double time) {
  std::vector<MotionStatus> all;
  for (const Part& part : parts) {
    if (!part.character) continue;
    all.push_back(part.character->actor().motion->status(part.character->frame_at(time)));
    all.back().prefix = part.thing->name + ".";
  }
  return all;
}

std::vector<const Part*> retargeted_parts(std::span<const Part> parts) {
  std::vector<const Part*> all;
  for (const Part& part : parts) {
    if (part.character && part.character->actor().motion->retargeted() != nullptr) all.push_back(&part);
  }
  return all;
}

std::string character_bvh(std::span<const Part> parts, std::optional<Clip> sampling) {
  const std::vector<const Part*> moving = retargeted_parts(parts);
  sim::require(moving.size() == 1,
               "a BVH file holds one skeleton, and {} characters here have a motion; set the others' "
               "`motion` and `animation` to nothing",
               moving.size());
  const FileCharacter& character = *moving[0]->character;
  const CharacterMotion& motion = *character.actor().motion;
  return motion.bvh(sampling.value_or(clip_of(motion.take())),
                    [&](double time) { return character.frame_at(time); });
}

}  // namespace kinelab::app
