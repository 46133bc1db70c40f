#include "sim/gltf/primitive.hpp"

#include <numeric>
#include "sim/core/limits.hpp"

#include "sim/skin/skinning.hpp"

namespace kinelab::sim::gltf {

namespace {

using Attributes = std::map<std::string, int>;

// None if there is no such attribute. A colour with no opacity gets 1.
template <int size>
std::vector<glm::vec<size, float>> attribute(const Document& document, const Attributes& attributes,
                                             const std::string& name, std::size_t vertices) {
  if (!attributes.contains(name)) return {};
  const int accessor = attributes.at(name);
  const bool is_rgb =
      name == "COLOR_0" &&
      Document::at(document.model().accessors, accessor, "accessor").type == TINYGLTF_TYPE_VEC3;
  const int components = is_rgb ? 3 : size;
  const std::vector<double> numbers = document.numbers(accessor, components, name);
  std::vector result(numbers.size() / components, glm::vec<size, float>(1));
  if (result.size() != vertices)
    throw InputError(fmt::format("{} has {} elements, and POSITION has {}", name, result.size(), vertices));
  for (std::size_t i = 0; i < numbers.size(); ++i)
    result[i / components][i % components] = static_cast<float>(numbers[i]);
  return result;
}

std::vector<glm::uvec3> triangles_of(const Document& document, const tinygltf::Primitive& primitive,
                                     std::size_t vertices) {
  std::vector<double> indices(vertices);
  std::iota(indices.begin(), indices.end(), 0);
  if (primitive.indices >= 0) indices = document.numbers(primitive.indices, 1, "indices");
  for (const double index : indices) {
    if (index < 0 || index >= static_cast<double>(vertices))
      throw InputError(
          fmt::format("a triangle has the index {}, and there are {} vertices", index, vertices));
  }
  std::vector<glm::uvec3> triangles;
  for (std::size_t i = 0; i + 2 < indices.size(); i += primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
    const std::size_t flip = primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP ? i % 2 : 0;
    triangles.emplace_back(indices[primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : i],
                           indices[i + 1 + flip], indices[i + 2 - flip]);
  }
  return triangles;
}

void read_influences(const Document& document, const Attributes& attributes, std::size_t joint_count,
                     Character::Part& part) {
  const std::size_t vertices = part.positions.size();
  std::size_t sets = 0;
  while (attributes.contains(fmt::format("JOINTS_{}", sets))) ++sets;
  const std::size_t count = 4 * sets;
  part.influences_per_vertex = static_cast<int>(count);
  limits::require_within(static_cast<double>(count * vertices),
                         limits::file_bytes / sizeof(Character::Influence), "skin weights");
  part.influences.resize(count * vertices);
  for (std::size_t set = 0; set < sets; ++set) {
    const auto joints = attribute<4>(document, attributes, fmt::format("JOINTS_{}", set), vertices);
    const auto weights = attribute<4>(document, attributes, fmt::format("WEIGHTS_{}", set), vertices);
    if (weights.size() != vertices) throw InputError(fmt::format("JOINTS_{0} has no WEIGHTS_{0}", set));
    for (std::size_t i = 0; i < 4 * vertices; ++i) {
      const float joint = joints[i / 4][i % 4];
      const float weight = std::max(weights[i / 4][i % 4], 0.0F);
      const bool is_known = joint >= 0 && joint < static_cast<float>(joint_count);
      // Exporters leave any number beside a weight of 0.
      if (!is_known && weight > 0)
        throw InputError(
            fmt::format("vertex {} is bound to joint {}, and its skin has {}", i / 4, joint, joint_count));
      part.influences[i / 4 * count + 4 * set + i % 4] = {is_known ? static_cast<std::uint32_t>(joint) : 0,
                                                          weight};
    }
  }
  for (std::size_t i = 0; i < vertices && sets > 0; ++i)
    normalize_influences(std::span(part.influences).subspan(i * count, count));
}

}  // namespace

Character::Part read_primitive(const Document& document, const tinygltf::Primitive& primitive,
                               std::size_t joint_count, int uv_set) {
  const Attributes& attributes = primitive.attributes;
  const std::size_t vertices =
      Document::at(document.model().accessors, attributes.at("POSITION"), "accessor").count;
  Character::Part part;
  part.positions = attribute<3>(document, attributes, "POSITION", vertices);
  part.normals = attribute<3>(document, attributes, "NORMAL", vertices);
  part.uvs = attribute<2>(document, attributes, fmt::format("TEXCOORD_{}", uv_set), vertices);
  part.colors = attribute<4>(document, attributes, "COLOR_0", vertices);
  part.triangles = triangles_of(document, primitive, vertices);
  if (joint_count > 0) read_influences(document, attributes, joint_count, part);
  for (const Attributes& target : primitive.targets) {
    part.morphs.push_back({attribute<3>(document, target, "POSITION", vertices),
                           attribute<3>(document, target, "NORMAL", vertices)});
  }
  return part;
}

}  // namespace kinelab::sim::gltf
