#include "sim/skin/skinning.hpp"

#include <algorithm>

namespace kinelab::sim {

namespace {

// The nearest rotation, by averaging with the inverse transpose (Higham, "Computing the Polar Decomposition",
// 1986).
glm::dquat rotation_in(glm::dmat3 matrix) {
  const double determinant = glm::determinant(matrix);
  if (!std::isnormal(determinant)) return {1, 0, 0, 0};
  matrix /= std::cbrt(determinant);
  for (int i = 0; i < 12; ++i) matrix = (matrix + glm::transpose(glm::inverse(matrix))) / 2.0;
  return glm::normalize(glm::quat_cast(matrix));
}

}  // namespace

PosedSkin::PosedSkin(const Character::Skin& skin, std::span<const glm::dmat4> world, SkinningMethod method) {
  for (std::size_t i = 0; i < skin.joints.size(); ++i) {
    glm::dmat4& matrix = matrices.emplace_back(world[skin.joints[i]] * skin.inverse_binds[i]);
    if (method == SkinningMethod::linear) continue;
    const glm::dquat rotation = rotation_in(matrix);
    motions.push_back({rotation, 0.5 * (glm::dquat(0, position_of(matrix)) * rotation)});
    matrix = glm::mat3_cast(glm::conjugate(rotation)) * glm::dmat3(matrix);
  }
}

glm::dvec3 PosedSkin::deform(glm::dvec3 vertex, std::span<const Character::Influence> influences) const {
  glm::dvec3 point(0);
  for (const auto& [joint, weight] : influences)
    point += double{weight} * glm::dvec3(matrices[joint] * glm::dvec4(vertex, 1));
  if (motions.empty()) return point;
  Motion blend{{0, 0, 0, 0}, {0, 0, 0, 0}};
  for (const auto& [joint, weight] : influences) {
    const double signed_weight = glm::dot(motions[joint].real, motions[influences[0].joint].real) < 0
                                     ? -weight
                                     : weight;  // the short way round
    blend = {blend.real + signed_weight * motions[joint].real,
             blend.dual + signed_weight * motions[joint].dual};
  }
  const glm::dquat shift = 2.0 * (blend.dual * glm::inverse(blend.real));
  return glm::normalize(blend.real) * point + glm::dvec3(shift.x, shift.y, shift.z);
}

void normalize_influences(std::span<Character::Influence> influences) {
  std::ranges::stable_sort(influences, std::greater(), &Character::Influence::weight);
  double sum = 0;
  for (const Character::Influence& influence : influences) sum += influence.weight;
  if (sum == 0) sum = influences[0].weight = 1;
  for (Character::Influence& influence : influences)
    influence.weight = static_cast<float>(influence.weight / sum);
}

void apply_morphs(const Character::Part& part, std::span<const double> weights,
                  std::span<glm::vec3> positions, std::span<glm::vec3> normals) {
  for (std::size_t m = 0; m < std::min(part.morphs.size(), weights.size()); ++m) {
    const Character::Morph& morph = part.morphs[m];
    const auto weight = static_cast<float>(weights[m]);
    if (weight == 0) continue;
    for (std::size_t i = 0; i < morph.positions.size(); ++i) positions[i] += weight * morph.positions[i];
    for (std::size_t i = 0; i < std::min(morph.normals.size(), normals.size()); ++i)
      normals[i] += weight * morph.normals[i];
  }
}

std::vector<glm::vec3> posed_vertices(const Character& character, const Character::Part& part,
                                      const CharacterPose& pose, std::span<const glm::dmat4> world,
                                      SkinningMethod method) {
  std::vector<glm::vec3> vertices = part.positions;
  if (!part.morphs.empty()) apply_morphs(part, pose.morph_weights[part.joint], vertices, {});
  if (part.skin < 0) {
    for (glm::vec3& vertex : vertices) vertex = world[part.joint] * glm::dvec4(vertex, 1);
    return vertices;
  }
  const PosedSkin skin(character.skins[part.skin], world, method);
  const std::size_t count = part.influences_per_vertex;
  for (std::size_t i = 0; i < vertices.size(); ++i)
    vertices[i] = skin.deform(vertices[i], std::span(part.influences).subspan(i * count, count));
  return vertices;
}

}  // namespace kinelab::sim
