#include "sim/gltf/primitive.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "sim/gltf/draco.hpp"
#include "sim/skin/skinning.hpp"

namespace kinelab::sim::gltf {

namespace {

// The values of a primitive's mode. Those below are points and lines.
enum Mode : std::size_t { triangle_list = 4, triangle_strip, triangle_fan };

std::vector<glm::uvec3> triangles_of(const std::vector<double>& indices, std::size_t mode) {
  std::vector<glm::uvec3> triangles;
  for (std::size_t i = 0; i + 2 < indices.size(); i += mode == triangle_list ? 3 : 1) {
    const std::size_t flip = mode == triangle_strip ? i % 2 : 0;
    triangles.emplace_back(indices[mode == triangle_fan ? 0 : i], indices[i + 1 + flip],
                           indices[i + 2 - flip]);
  }
  return triangles;
}

class PrimitiveReader {
 public:
  PrimitiveReader(Document& document, const Json& primitive)
      : document_(document),
        primitive_(primitive),
        attributes_(primitive["attributes"]),
        compression_(primitive.extension("KHR_draco_mesh_compression")) {
    if (compression_) decompress();
    vertex_count_ = numbers_of("POSITION", 3).size() / 3;
  }

  Character::Part read(const Appearance& appearance, std::size_t joint_count, bool shares_vertices) {
    Character::Part part{.triangles = read_triangles(), .material = appearance.material};
    choose_vertices(shares_vertices, part.triangles);
    part.positions = attribute<3>("POSITION");
    part.normals = attribute<3>("NORMAL");
    part.uvs = read_uvs(appearance.color_uvs, part.material.image >= 0);
    if (appearance.emission_uvs) part.emission_uvs = read_uvs(*appearance.emission_uvs, true);
    if (appearance.normal_uvs) part.normal_uvs = read_uvs(*appearance.normal_uvs, true);
    if (appearance.metal_roughness_uvs)
      part.metal_roughness_uvs = read_uvs(*appearance.metal_roughness_uvs, true);
    if (appearance.occlusion_uvs) part.occlusion_uvs = read_uvs(*appearance.occlusion_uvs, true);
    if (appearance.takes_vertex_colors) part.colors = read_colors();
    if (joint_count > 0) read_influences(joint_count, part);
    for (const Json& target : primitive_["targets"].items())
      part.morphs.push_back({morph_attribute(target["POSITION"]), morph_attribute(target["NORMAL"])});
    return part;
  }

 private:
  void decompress() {
    const std::string_view bytes = document_.view_bytes(compression_["bufferView"]);
    try {
      draco_ = decode_draco(bytes);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", primitive_.place(), error.what()));
    }
  }

  // Good until the next call.
  const std::vector<double>& numbers_of(const std::string& name, std::size_t components) {
    const Json id = compression_["attributes"][name];
    if (!id) return document_.numbers(attributes_[name], components);
    const auto found = draco_.attributes.find(id.count());
    if (found == draco_.attributes.end() || found->second.layout.components != components)
      throw id.error(fmt::format("names no Draco attribute of {} components", components));
    Layout layout = found->second.layout;
    layout.is_normalized = document_.follow(attributes_[name], "accessors")["normalized"].flag(false);
    return draco_numbers_ = read_elements(found->second.bytes, layout);
  }

  std::vector<glm::uvec3> read_triangles() {
    std::vector<double> indices = std::move(draco_.indices);
    if (!compression_ && primitive_["indices"].is_index()) {
      indices = document_.numbers(primitive_["indices"], 1);
    } else if (!compression_) {
      indices.resize(vertex_count_);
      std::iota(indices.begin(), indices.end(), 0);
    }
    document_.reserve_numbers(static_cast<double>(indices.size()));
    for (const double index : indices) {
      if (index < 0 || index >= static_cast<double>(vertex_count_))
        throw primitive_.error(
            fmt::format("has the index {}, and there are {} vertices", index, vertex_count_));
    }
    return triangles_of(indices, compression_ ? triangle_list : primitive_["mode"].count(triangle_list));
  }

  // Keeps the vertices in their order, and numbers the triangles' corners to match.
  void choose_vertices(bool only_used, std::vector<glm::uvec3>& triangles) {
    if (!only_used) {
      kept_.resize(vertex_count_);
      std::iota(kept_.begin(), kept_.end(), 0);
      return;
    }
    for (const glm::uvec3& triangle : triangles)
      kept_.insert(kept_.end(), {triangle.x, triangle.y, triangle.z});
    std::ranges::sort(kept_);
    kept_.erase(std::unique(kept_.begin(), kept_.end()), kept_.end());
    for (glm::uvec3& triangle : triangles) {
      for (int i = 0; i < 3; ++i) triangle[i] = std::ranges::lower_bound(kept_, triangle[i]) - kept_.begin();
    }
  }

  template <int size>
  std::vector<glm::vec<size, float>> kept_of(const std::vector<double>& numbers, const Json& source) {
    if (numbers.size() != size * vertex_count_)
      throw source.error(
          fmt::format("has {} elements, and POSITION has {}", numbers.size() / size, vertex_count_));
    document_.reserve_numbers(static_cast<double>(size * kept_.size()));
    std::vector<glm::vec<size, float>> result(kept_.size());
    for (std::size_t i = 0; i < kept_.size(); ++i) {
      for (int c = 0; c < size; ++c) result[i][c] = static_cast<float>(numbers[size * kept_[i] + c]);
    }
    return result;
  }

  // None if there is no such attribute.
  template <int size>
  std::vector<glm::vec<size, float>> attribute(const std::string& name) {
    if (!attributes_[name].is_index()) return {};
    return kept_of<size>(numbers_of(name, size), attributes_[name]);
  }

  std::vector<glm::vec3> morph_attribute(const Json& index) {
    if (!index.is_index()) return {};
    return kept_of<3>(document_.numbers(index, 3), index);
  }

  std::vector<glm::vec2> read_uvs(const UvMap& map, bool are_needed) {
    const std::string name = fmt::format("TEXCOORD_{}", map.set);
    if (are_needed && !attributes_[name].is_index())
      document_.warn(fmt::format("leaving out a texture of {}, which has no {}", primitive_.place(), name));
    std::vector<glm::vec2> uvs = attribute<2>(name);
    for (glm::vec2& uv : uvs) uv = map.transform * glm::dvec3(uv, 1);
    return uvs;
  }

  std::vector<glm::vec4> read_colors() {
    const Json index = attributes_["COLOR_0"];
    if (!index.is_index() || document_.follow(index, "accessors")["type"].text() != "VEC3")
      return attribute<4>("COLOR_0");
    std::vector<glm::vec4> colors;
    for (const glm::vec3& color : attribute<3>("COLOR_0")) colors.emplace_back(color, 1);
    return colors;
  }

  void read_influences(std::size_t joint_count, Character::Part& part) {
    const std::size_t vertices = kept_.size();
    std::size_t sets = 0;
    while (attributes_[fmt::format("JOINTS_{}", sets)].is_index()) ++sets;
    const std::size_t count = 4 * sets;
    part.influences_per_vertex = static_cast<int>(count);
    document_.reserve_numbers(static_cast<double>(count * vertices));
    part.influences.resize(count * vertices);
    for (std::size_t set = 0; set < sets; ++set) {
      const auto joints = attribute<4>(fmt::format("JOINTS_{}", set));
      const auto weights = attribute<4>(fmt::format("WEIGHTS_{}", set));
      if (weights.size() != vertices)
        throw primitive_.error(fmt::format("has JOINTS_{0} but no WEIGHTS_{0}", set));
      for (std::size_t i = 0; i < 4 * vertices; ++i) {
        const float joint = joints[i / 4][i % 4];
        const float weight = std::max(weights[i / 4][i % 4], 0.0F);
        const bool is_known = joint >= 0 && joint < static_cast<float>(joint_count);
        // Exporters leave any number beside a weight of 0.
        if (!is_known && weight > 0) {
          throw primitive_.error(fmt::format("binds vertex {} to joint {}, and its skin has {}", kept_[i / 4],
                                             joint, joint_count));
        }
        part.influences[i / 4 * count + 4 * set + i % 4] = {is_known ? static_cast<std::uint32_t>(joint) : 0,
                                                            weight};
      }
    }
    for (std::size_t i = 0; i < vertices && sets > 0; ++i)
      normalize_influences(std::span(part.influences).subspan(i * count, count));
  }

  Document& document_;
  Json primitive_, attributes_, compression_;
  DracoMesh draco_;
  std::vector<double> draco_numbers_;
  std::size_t vertex_count_ = 0;   // in the file
  std::vector<std::size_t> kept_;  // the file's number for each of the part's vertices
};

}  // namespace

bool has_triangles(const Json& primitive) {
  const std::size_t mode = primitive["mode"].count(triangle_list);
  if (mode > triangle_fan) throw primitive["mode"].error("must be from 0 to 6");
  return mode >= triangle_list && primitive["attributes"]["POSITION"].is_index();
}

Character::Part read_primitive(Document& document, const Json& primitive, const Appearance& appearance,
                               std::size_t joint_count, bool shares_vertices) {
  return PrimitiveReader(document, primitive).read(appearance, joint_count, shares_vertices);
}

}  // namespace kinelab::sim::gltf
