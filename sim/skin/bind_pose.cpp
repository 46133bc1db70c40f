#include "sim/skin/bind_pose.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "sim/rig/decompose.hpp"

namespace kinelab::sim {

namespace {

// A joint, and its matrix to the space of the skin's vertices when they were bound.
struct Binding {
  int joint;
  glm::dmat4 to_mesh;
};

// Parents first. Exporters write the identity for a joint whose binding they do not know, so that is
// believed only of the first joint, or of one that has weights.
std::vector<Binding> bindings_of(const Character& character, int index) {
  const Character::Skin& skin = character.skins[index];
  const glm::dmat4 identity(1);
  if (std::ranges::count(skin.inverse_binds, identity) == std::ssize(skin.inverse_binds)) return {};
  std::vector<bool> is_believed(skin.joints.size());
  is_believed[std::ranges::min_element(skin.joints) - skin.joints.begin()] = true;
  for (const Character::Part& part : character.parts) {
    if (part.skin != index) continue;
    for (const auto& [joint, weight] : part.influences) is_believed[joint] = is_believed[joint] || weight > 0;
  }
  std::vector<Binding> bindings;
  for (std::size_t i = 0; i < skin.joints.size(); ++i) {
    const glm::dmat4& matrix = skin.inverse_binds[i];
    if (std::isnormal(glm::determinant(matrix)) && (is_believed[i] || matrix != identity))
      bindings.push_back({skin.joints[i], glm::inverse(matrix)});
  }
  std::ranges::stable_sort(bindings, {}, &Binding::joint);
  return bindings;
}

// Whether the joints were saved as they were bound, to the rounding of a file's floats.
bool is_saved_as_bound(std::span<const Binding> bindings, std::span<const glm::dmat4> saved) {
  constexpr double rounding = 1e-4;
  const glm::dmat4 world_to_mesh = bindings[0].to_mesh * glm::inverse(saved[bindings[0].joint]);
  double size = 0;
  for (const Binding& binding : bindings) size = std::max(size, glm::length(position_of(binding.to_mesh)));
  return std::ranges::all_of(bindings, [&](const Binding& binding) {
    const glm::dmat4 &bound = binding.to_mesh, error = world_to_mesh * saved[binding.joint] - bound;
    return glm::length(error[0]) <= rounding * glm::length(bound[0]) &&
           glm::length(error[1]) <= rounding * glm::length(bound[1]) &&
           glm::length(error[2]) <= rounding * glm::length(bound[2]) &&
           glm::length(error[3]) <= rounding * size;
  });
}

// A file does not say where in the world its vertices were when they were bound. Exporters keep them in the
// world's space, in the mesh's node's, or in that of the node above the skeleton. This takes the one that
// turns the first joint least from how it was saved. If none is of the right size, that joint stays.
glm::dmat4 mesh_to_world(const Character& character, int skin, const Binding& first,
                         std::span<const glm::dmat4> saved) {
  std::vector<glm::dmat4> spaces{glm::dmat4(1)};
  const auto part = std::ranges::find(character.parts, skin, &Character::Part::skin);
  if (part != character.parts.end() && part->joint != first.joint) spaces.push_back(saved[part->joint]);
  if (const int parent = character.skeleton.joints[first.joint].parent; parent >= 0)
    spaces.push_back(saved[parent]);

  const glm::dmat4 as_saved = saved[first.joint] * glm::inverse(first.to_mesh);
  glm::dmat4 best = as_saved;
  double best_trace = -2;  // of a turn by an angle, 1 + 2 cos(angle)
  for (const glm::dmat4& space : spaces) {
    const glm::dmat3 turn(glm::inverse(space) * as_saved);
    const double trace = turn[0][0] + turn[1][1] + turn[2][2];
    if (std::abs(glm::determinant(turn) - 1) < 0.03 && trace > best_trace + 1e-3) {
      best = space;
      best_trace = trace;
    }
  }
  return best;
}

}  // namespace

Pose bind_pose(const Character& character) {
  Pose pose = character.skeleton.rest_pose();
  std::vector<glm::dmat4> saved;
  forward_kinematics(character.skeleton, pose, saved);

  // Where skins share joints, the one with the most decides, and the others follow it.
  std::multimap<std::size_t, int, std::greater<>> skins;
  for (int skin = 0; skin < std::ssize(character.skins); ++skin)
    skins.emplace(character.skins[skin].joints.size(), skin);
  std::vector<std::optional<glm::dmat4>> bound(pose.size());
  bool is_posed = false;
  for (const auto& [size, skin] : skins) {
    const std::vector<Binding> bindings = bindings_of(character, skin);
    if (bindings.empty()) continue;
    const bool is_as_bound = is_saved_as_bound(bindings, saved);
    is_posed |= !is_as_bound;
    const auto shared =
        std::ranges::find_if(bindings, [&](const Binding& b) { return bound[b.joint].has_value(); });
    const Binding& anchor = shared == bindings.end() ? bindings[0] : *shared;
    const glm::dmat4 to_world =
        bound[anchor.joint] || is_as_bound
            ? bound[anchor.joint].value_or(saved[anchor.joint]) * glm::inverse(anchor.to_mesh)
            : mesh_to_world(character, skin, anchor, saved);
    for (const auto& [joint, to_mesh] : bindings) bound[joint] = bound[joint].value_or(to_world * to_mesh);
  }
  if (!is_posed) return pose;

  std::vector<glm::dmat4> world;
  for (std::size_t joint = 0; joint < pose.size(); ++joint) {
    const int parent = character.skeleton.joints[joint].parent;
    const glm::dmat4 above = parent < 0 ? glm::dmat4(1) : world[parent];
    if (const auto& wanted = bound[joint]; wanted && std::isnormal(glm::determinant(above)))
      pose[joint] = decompose(glm::inverse(above) * *wanted);
    world.push_back(above * pose[joint].matrix());
  }
  return pose;
}

CharacterPose pose_of(const Character& character, const Character::Animation* animation, double time) {
  CharacterPose pose = animate(character, animation, time);
  if (animation == nullptr) pose.joints = bind_pose(character);
  return pose;
}

}  // namespace kinelab::sim
