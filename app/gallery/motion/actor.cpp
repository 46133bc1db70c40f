#include "app/gallery/motion/actor.hpp"

namespace kinelab::app {

Body skinned_body(const sim::Character& character, const sim::CharacterPose& pose,
                  sim::SkinningMethod method) {
  std::vector<glm::dmat4> world;
  sim::forward_kinematics(character.skeleton, pose.joints, world);
  Body result;
  for (const sim::Character::Part& part : character.parts) {
    const auto first = static_cast<unsigned>(result.vertices.size());
    const bool is_mirrored = sim::is_mirrored(character, part, world);
    for (const glm::uvec3& t : part.triangles)
      result.triangles.push_back(first + (is_mirrored ? glm::uvec3(t.x, t.z, t.y) : t));
    for (const glm::vec3& vertex : sim::posed_vertices(character, part, pose, world, method))
      result.vertices.push_back(vertex);
  }
  return result;
}

glm::vec3 Actor::hips(const sim::CharacterPose& pose) const {
  std::vector<glm::dmat4> joints;
  sim::forward_kinematics(character->skeleton, pose.joints, joints);
  return placement * joints[motion->hips()][3];
}

Body Actor::body(const sim::CharacterPose& pose) const {
  Body result = skinned_body(*character, pose);
  for (glm::vec3& vertex : result.vertices) vertex = placement * glm::dvec4(vertex, 1);
  return result;
}

sim::PosedCharacter Actor::posed(std::string name, double frame) const {
  return {std::move(name), character, motion->pose(frame), placement};
}

Actor::Stance Actor::stance(double frame) const {
  Stance result{frame, motion->pose(frame)};
  sim::forward_kinematics(character->skeleton, result.pose.joints, result.joints);
  for (const sim::Character::Skin& skin : character->skins)
    result.skins.emplace_back(skin, result.joints, sim::SkinningMethod::linear);
  return result;
}

void Actor::draw(const Stance& stance, const glm::dmat4& to_stage, render::DrawList& list) const {
  const auto& [frame, pose, joints, skins] = stance;
  render::Bounds bounds;
  for (const sim::Character::Skin& skin : character->skins) {
    for (const int joint : skin.joints) {
      if (joint >= motion->hips()) bounds.add(to_stage * placement * joints[joint][3]);
    }
  }
  if (!bounds.empty())
    bounds = {bounds.low - 0.5F * bounds.radius(), bounds.high + 0.5F * bounds.radius()};  // for the flesh
  view->draw(pose, joints, skins, to_stage * placement, bounds, /*wireframe=*/false, list);
}

}  // namespace kinelab::app
