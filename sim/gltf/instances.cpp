#include "sim/gltf/instances.hpp"

#include <algorithm>

namespace kinelab::sim::gltf {

namespace {

std::vector<Transform> transforms_of(Document& document, const Json& attributes) {
  std::vector<Transform> transforms;
  const auto read = [&](std::string_view name, std::size_t components, const auto& set) {
    if (!attributes[name].is_index()) return;
    const std::vector<double>& numbers = document.numbers(attributes[name], components);
    const std::size_t count = numbers.size() / components;
    if (!transforms.empty() && transforms.size() != count)
      throw attributes.error("must all be of one length");
    document.reserve_numbers(static_cast<double>(count * sizeof(Transform)) / sizeof(double));
    transforms.resize(count);
    for (std::size_t i = 0; i < count; ++i) set(transforms[i], &numbers[i * components]);
  };
  read("TRANSLATION", 3, [](Transform& t, const double* v) { t.translation = {v[0], v[1], v[2]}; });
  read("ROTATION", 4, [](Transform& t, const double* v) {
    t.rotation = glm::normalize(glm::dquat(v[3], v[0], v[1], v[2]));
  });
  read("SCALE", 3, [](Transform& t, const double* v) { t.stretch = scaling({v[0], v[1], v[2]}); });
  if (transforms.empty()) transforms.emplace_back();
  return transforms;
}

template <class Item>
void append(std::vector<Item>& items, const std::vector<Item>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

void add_copy(const Character::Part& part, const glm::dmat4& matrix, Character::Part& all) {
  const glm::mat3 linear(matrix);
  const bool is_mirror = glm::determinant(linear) < 0;
  // Turns normals as the inverse transpose does, up to their length and sign.
  const glm::mat3 cofactors(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                            glm::cross(linear[0], linear[1]));
  const glm::mat3 normal_matrix = is_mirror ? -cofactors : cofactors;

  const auto first = static_cast<unsigned>(all.positions.size());
  for (const glm::uvec3& t : part.triangles)
    all.triangles.push_back(first + (is_mirror ? glm::uvec3(t.x, t.z, t.y) : t));
  for (const glm::vec3& position : part.positions)
    all.positions.emplace_back(matrix * glm::dvec4(position, 1));
  for (const glm::vec3& normal : part.normals) all.normals.push_back(normal_matrix * normal);
  for (std::size_t m = 0; m < part.morphs.size(); ++m) {
    for (const glm::vec3& change : part.morphs[m].positions)
      all.morphs[m].positions.push_back(linear * change);
    for (const glm::vec3& change : part.morphs[m].normals)
      all.morphs[m].normals.push_back(normal_matrix * change);
  }
  append(all.uvs, part.uvs);
  append(all.emission_uvs, part.emission_uvs);
  append(all.normal_uvs, part.normal_uvs);
  append(all.metal_roughness_uvs, part.metal_roughness_uvs);
  append(all.occlusion_uvs, part.occlusion_uvs);
  append(all.colors, part.colors);
  append(all.influences, part.influences);
}

}  // namespace

Character::Part instanced(Document& document, const Json& extension, const Character::Part& part) {
  const std::vector<Transform> transforms = transforms_of(document, extension["attributes"]);
  constexpr std::size_t numbers_per_vertex = 20, numbers_per_morph = 6;
  const std::size_t numbers =
      3 * part.triangles.size() + part.influences.size() +
      (1 + part.positions.size()) * (numbers_per_vertex + numbers_per_morph * part.morphs.size());
  document.reserve_numbers(static_cast<double>(transforms.size()) * static_cast<double>(numbers));

  Character::Part all{.joint = part.joint,
                      .skin = part.skin,
                      .influences_per_vertex = part.influences_per_vertex,
                      .morphs = std::vector<Character::Morph>(part.morphs.size()),
                      .material = part.material};
  for (const Transform& transform : transforms) add_copy(part, transform.matrix(), all);
  return all;
}

}  // namespace kinelab::sim::gltf
