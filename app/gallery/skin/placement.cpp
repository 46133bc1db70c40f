#include "app/gallery/skin/placement.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "sim/skin/bind_pose.hpp"
#include "sim/skin/skinning.hpp"

namespace kinelab::app {

namespace {

// The vertices at times from the clip's start to its end: at each frame, or as often as is quick.
std::vector<glm::vec3> swept_vertices(const sim::Character& character,
                                      const sim::Character::Animation* animation) {
  double vertices = 1;
  for (const sim::Character::Part& part : character.parts)
    vertices += static_cast<double>(part.positions.size());
  const double duration = animation ? animation->duration : 0;
  constexpr double affordable_vertices = 1e6;
  const auto intervals = static_cast<int>(
      std::min(std::ceil(60 * duration), std::clamp(affordable_vertices / vertices, 6.0, 240.0)));

  std::vector<glm::vec3> swept;
  std::vector<glm::dmat4> world;
  for (int i = 0; i <= intervals; ++i) {
    const sim::CharacterPose pose = sim::pose_of(character, animation, duration * i / std::max(intervals, 1));
    sim::forward_kinematics(character.skeleton, pose.joints, world);
    for (const sim::Character::Part& part : character.parts) {
      const auto posed = sim::posed_vertices(character, part, pose, world, sim::SkinningMethod::linear);
      swept.insert(swept.end(), posed.begin(), posed.end());
    }
  }
  return swept;
}

}  // namespace

Placement place_on_stage(const sim::Character& character, const sim::Character::Animation* animation,
                         const glm::dmat3& upright_turn) {
  const glm::dmat3 turn = character.faces_backward ? sim::scaling({-1, 1, -1}) * upright_turn : upright_turn;
  std::vector<glm::vec3> vertices = swept_vertices(character, animation);
  render::Bounds bounds;
  for (glm::vec3& vertex : vertices) bounds.add(vertex = glm::mat3(turn) * vertex);
  float reach = 0;
  for (const glm::vec3& vertex : vertices) reach = std::max(reach, glm::distance(vertex, bounds.center()));
  if (bounds.empty() || !std::isnormal(bounds.radius())) {
    bounds = {glm::vec3(-1), glm::vec3(1)};
    reach = bounds.radius();
  }

  const double scale = 1.5 / bounds.radius();
  const glm::dmat4 fit = glm::translate(glm::scale(glm::dmat4(1), glm::dvec3(scale)),
                                        -glm::dvec3(bounds.center().x, bounds.low.y, bounds.center().z));
  return {fit * glm::dmat4(turn),
          {fit * glm::dvec4(bounds.low, 1), fit * glm::dvec4(bounds.high, 1)},
          static_cast<float>(scale * reach)};
}

Placement place_as_a_person(const sim::Puppet& puppet) {
  constexpr float height = 1.75F;
  return {glm::dmat4(glm::dmat3(height / puppet.height())) * glm::inverse(puppet.standing().matrix()),
          {{-1, 0, -1}, {1, height + 0.05F, 1}},
          1.1F};
}

}  // namespace kinelab::app
