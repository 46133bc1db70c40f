#include "sim/skin/skinning.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/error.hpp"
#include "sim/core/parallel.hpp"

namespace kinelab::sim {

namespace {

template <class Items>
const auto& item_at(const Items& items, std::int64_t index, std::string_view what) {
  if (index < 0 || index >= std::ssize(items))
    throw InputError(fmt::format("there is no {} {} among {}", what, index, items.size()));
  return items[index];
}

void require_size(std::size_t size, std::size_t wanted, std::string_view what) {
  if (size != wanted) throw InputError(fmt::format("{} {} are needed, not {}", wanted, what, size));
}

std::span<const Character::Influence> influences_of(const Character::Part& part, std::size_t vertex) {
  if (part.influences_per_vertex < 1) throw InputError("a skinned part needs an influence for each vertex");
  const std::size_t count = part.influences_per_vertex;
  require_size(part.influences.size(), count * part.positions.size(), "influences");
  return std::span(part.influences).subspan(vertex * count, count);
}

glm::dmat4 skin_matrix(const Character::Skin& skin, std::size_t index, std::span<const glm::dmat4> world) {
  const auto place = static_cast<std::int64_t>(index);
  return item_at(world, item_at(skin.joints, place, "joint"), "joint") *
         item_at(skin.inverse_binds, place, "inverse bind matrix");
}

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
  if (method != SkinningMethod::linear && method != SkinningMethod::dual_quaternion)
    throw InputError(fmt::format("{} is no skinning method", static_cast<int>(method)));
  require_size(skin.inverse_binds.size(), skin.joints.size(), "inverse bind matrices");
  for (std::size_t i = 0; i < skin.joints.size(); ++i) {
    glm::dmat4& matrix = matrices.emplace_back(skin_matrix(skin, i, world));
    if (method == SkinningMethod::linear) continue;
    const glm::dquat rotation = rotation_in(matrix);
    motions.push_back({rotation, 0.5 * (glm::dquat(0, position_of(matrix)) * rotation)});
    matrix = glm::mat3_cast(glm::conjugate(rotation)) * glm::dmat3(matrix);
  }
}

glm::dvec3 PosedSkin::deform(glm::dvec3 vertex, std::span<const Character::Influence> influences) const {
  if (influences.empty()) throw InputError("a skinned vertex needs an influence");
  glm::dvec3 point(0);
  for (const auto& [joint, weight] : influences)
    point += double{weight} * glm::dvec3(item_at(matrices, joint, "joint") * glm::dvec4(vertex, 1));
  if (motions.empty()) return point;
  require_size(motions.size(), matrices.size(), "motions");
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
  if (influences.empty()) throw InputError("a skinned vertex needs an influence");
  for (const Character::Influence& influence : influences) {
    if (!std::isfinite(influence.weight) || influence.weight < 0)
      throw InputError(fmt::format("a skin weight must be 0 or more, not {}", influence.weight));
  }
  std::ranges::stable_sort(influences, std::greater(), &Character::Influence::weight);
  double sum = 0;
  for (const Character::Influence& influence : influences) sum += influence.weight;
  if (sum == 0) sum = influences[0].weight = 1;
  for (Character::Influence& influence : influences)
    influence.weight = static_cast<float>(influence.weight / sum);
}

void apply_morphs(const Character::Part& part, std::span<const double> weights,
                  std::span<glm::vec3> positions, std::span<glm::vec3> normals) {
  for (std::int64_t m = 0; m < std::ssize(weights); ++m) {
    if (!std::isfinite(weights[m])) throw InputError("a morph target's weight must be finite");
    const auto weight = static_cast<float>(weights[m]);
    if (weight == 0) continue;
    const Character::Morph& morph = item_at(part.morphs, m, "morph target");
    if (!morph.positions.empty()) require_size(positions.size(), morph.positions.size(), "positions");
    if (!morph.normals.empty() && !normals.empty())
      require_size(normals.size(), morph.normals.size(), "normals");
    for (std::size_t i = 0; i < morph.positions.size(); ++i) positions[i] += weight * morph.positions[i];
    for (std::size_t i = 0; i < std::min(morph.normals.size(), normals.size()); ++i)
      normals[i] += weight * morph.normals[i];
  }
}

std::vector<glm::vec3> posed_vertices(const Character& character, const Character::Part& part,
                                      const CharacterPose& pose, std::span<const glm::dmat4> world,
                                      SkinningMethod method) {
  std::vector<glm::vec3> vertices = part.positions;
  if (!part.morphs.empty())
    apply_morphs(part, item_at(pose.morph_weights, part.joint, "joint"), vertices, {});
  if (part.skin < 0) {
    const glm::dmat4& matrix = item_at(world, part.joint, "joint");
    for (glm::vec3& vertex : vertices) vertex = matrix * glm::dvec4(vertex, 1);
    return vertices;
  }
  const PosedSkin skin(item_at(character.skins, part.skin, "skin"), world, method);
  parallel_chunks(vertices.size(), 2048, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) vertices[i] = skin.deform(vertices[i], influences_of(part, i));
  });
  return vertices;
}

bool is_mirrored(const Character& character, const Character::Part& part, std::span<const glm::dmat4> world) {
  if (part.skin < 0) return glm::determinant(glm::dmat3(item_at(world, part.joint, "joint"))) < 0;
  const Character::Skin& skin = item_at(character.skins, part.skin, "skin");
  constexpr std::size_t samples = 16;
  double votes = 0;
  for (std::size_t i = 0; i < part.positions.size(); i += part.positions.size() / samples + 1)
    votes +=
        glm::sign(glm::determinant(glm::dmat3(skin_matrix(skin, influences_of(part, i)[0].joint, world))));
  return votes < 0;
}

}  // namespace kinelab::sim
