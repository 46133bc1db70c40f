#include "sim/gltf/gltf.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <glm/gtc/type_ptr.hpp>

#include "sim/core/limits.hpp"
#include "sim/gltf/animation.hpp"
#include "sim/gltf/extensions.hpp"
#include "sim/gltf/instances.hpp"
#include "sim/gltf/primitive.hpp"

namespace kinelab::sim {

namespace {

using gltf::Json;

Transform transform_of(const Json& node) {
  if (const std::vector<double> numbers = node["matrix"].numbers(); !numbers.empty()) {
    if (numbers.size() != 16) throw node["matrix"].error("must be 16 numbers");
    const glm::dmat4 matrix = glm::make_mat4(numbers.data());
    return {.translation = position_of(matrix), .stretch = glm::dmat3(matrix)};
  }
  const glm::dvec4 rotation = node["rotation"].vector(glm::dvec4(0, 0, 0, 1));
  return {node["translation"].vector(glm::dvec3(0)),
          glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z)),
          scaling(node["scale"].vector(glm::dvec3(1)))};
}

// By a custom of exporters. Since `extras` may hold anything, what does not follow it is no error.
void name_morphs(const Json& mesh, std::span<Character::Morph> morphs) {
  try {
    for (std::size_t i = 0; i < morphs.size(); ++i)
      morphs[i].name = mesh["extras"]["targetNames"].item(i).text("");
  } catch (const InputError&) {
    return;
  }
}

class Importer {
 public:
  Importer(std::string_view bytes, const std::filesystem::path& path)
      : document_(bytes, path), nodes_(document_["nodes"]), materials_(document_, character_) {}

  Character import() {
    check_extensions(document_);
    if (document_["cameras"].size() > 0) document_.warn("leaving out its cameras");
    read_nodes();
    for (const Json& skin : document_["skins"].items()) read_skin(skin);
    const std::vector<bool> is_shown = shown_joints();
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      if (nodes_.item(node)["mesh"].is_index() && is_shown[joint_of_[node]])
        read_mesh(nodes_.item(node), joint_of_[node]);
    }
    for (const Json& animation : document_["animations"].items())
      character_.animations.push_back(read_animation(document_, animation, joint_of_, character_));
    if (character_.parts.empty()) document_.warn("its scene has no triangles");
    character_.faces_backward = document_["extensions"]["VRM"] && !document_["extensions"]["VRMC_vrm"];
    character_.warnings = document_.warnings();
    return std::move(character_);
  }

 private:
  int joint_of(const Json& node_index) const { return joint_of_[node_index.index_in(nodes_)]; }

  // Depth first, so that each joint follows its parent.
  void read_nodes() {
    limits::require_within(static_cast<double>(nodes_.size()), limits::joints, "nodes");
    joint_of_.assign(nodes_.size(), -1);
    std::vector<int> parents = joint_of_;
    std::vector<std::vector<int>> children(nodes_.size());
    for (int node = 0; node < std::ssize(parents); ++node) {
      for (const Json& index : nodes_.item(node)["children"].items()) {
        const int child = children[node].emplace_back(index.index_in(nodes_));
        if (parents[child] >= 0) throw InputError(fmt::format("nodes[{}] has two parents", child));
        parents[child] = node;
      }
    }
    std::vector<int> waiting;
    for (int node = static_cast<int>(parents.size()) - 1; node >= 0; --node) {
      if (parents[node] < 0) waiting.push_back(node);
    }
    while (!waiting.empty()) {
      const int index = waiting.back();
      waiting.pop_back();
      const Json node = nodes_.item(index);
      const std::string name(node["name"].text(""));
      joint_of_[index] =
          character_.skeleton.add(name.empty() ? fmt::format("node{}", index) : name,
                                  parents[index] < 0 ? -1 : joint_of_[parents[index]], transform_of(node));
      waiting.insert(waiting.end(), children[index].rbegin(), children[index].rend());
    }
    if (character_.skeleton.size() != std::ssize(parents)) throw InputError("its nodes make a cycle");
    character_.morph_weights.resize(parents.size());
  }

  // Those in the default scene, but for the hidden ones and all under them.
  std::vector<bool> shown_joints() {
    const Json scenes = document_["scenes"];
    std::vector<bool> is_in_scene(joint_of_.size(), scenes.size() == 0);
    if (scenes.size() > 1) document_.warn("leaving out all its scenes but the default one");
    const bool has_default = scenes.size() > 0 && document_["scene"].is_index();
    for (const Json& node :
         scenes.item(has_default ? document_["scene"].index_in(scenes) : 0)["nodes"].items())
      is_in_scene[joint_of(node)] = true;
    std::vector<bool> is_hidden(joint_of_.size());
    for (std::size_t node = 0; node < nodes_.size(); ++node)
      is_hidden[joint_of_[node]] = !nodes_.item(node).extension("KHR_node_visibility")["visible"].flag(true);

    std::vector<bool> is_shown(joint_of_.size());
    for (std::size_t j = 0; j < is_shown.size(); ++j) {
      if (const int parent = character_.skeleton.joints[j].parent; parent >= 0) {
        is_in_scene[j] = is_in_scene[j] || is_in_scene[parent];
        is_hidden[j] = is_hidden[j] || is_hidden[parent];
      }
      is_shown[j] = is_in_scene[j] && !is_hidden[j];
    }
    return is_shown;
  }

  void read_skin(const Json& source) {
    Character::Skin& skin = character_.skins.emplace_back();
    for (const Json& node : source["joints"].items()) skin.joints.push_back(joint_of(node));
    skin.inverse_binds.assign(skin.joints.size(), glm::dmat4(1));
    if (!source["inverseBindMatrices"].is_index()) return;
    const std::vector<double>& numbers = document_.numbers(source["inverseBindMatrices"], 16);
    if (numbers.size() < 16 * skin.joints.size())
      throw source.error("has fewer inverse bind matrices than joints");
    for (std::size_t i = 0; i < skin.joints.size(); ++i)
      skin.inverse_binds[i] = glm::make_mat4(&numbers[16 * i]);
  }

  void read_mesh(const Json& node, int joint) {
    const Json mesh = document_.follow(node["mesh"], "meshes");
    const int skin = node["skin"].is_index() ? node["skin"].index_in(document_["skins"]) : -1;
    std::vector<Json> primitives = mesh["primitives"].items();
    if (std::erase_if(primitives, std::not_fn(gltf::has_triangles)) > 0)
      document_.warn("leaving out its points and lines");
    const auto positions_of = [](const Json& primitive) {
      return primitive["attributes"]["POSITION"].count();
    };
    std::map<std::size_t, int> users_of_positions;
    std::size_t morph_count = 0;
    for (const Json& primitive : primitives) {
      ++users_of_positions[positions_of(primitive)];
      morph_count = std::max(morph_count, primitive["targets"].size());
    }

    for (const Json& primitive : primitives) {
      document_.reserve_numbers(
          static_cast<double>(sizeof(Character::Part) + morph_count * sizeof(Character::Morph)));
      Character::Part part = read_primitive(document_, primitive, materials_.read(primitive["material"]),
                                            skin < 0 ? 0 : character_.skins[skin].joints.size(),
                                            users_of_positions[positions_of(primitive)] > 1);
      part.joint = joint;
      part.skin = part.influences.empty() ? -1 : skin;
      if (!part.morphs.empty()) part.morphs.resize(morph_count);
      name_morphs(mesh, part.morphs);
      const Json instances = node.extension("EXT_mesh_gpu_instancing");
      character_.parts.push_back(instances ? instanced(document_, instances, part) : std::move(part));
    }

    std::vector<double>& weights = character_.morph_weights[joint];
    weights = (node["weights"].size() > 0 ? node : mesh)["weights"].numbers();
    if (weights.size() <= morph_count) return;
    document_.warn(fmt::format("leaving out the weights for which {} has no morph targets", mesh.place()));
    weights.resize(morph_count);
  }

  gltf::Document document_;
  Json nodes_;
  Character character_;
  gltf::MaterialReader materials_;
  std::vector<int> joint_of_;  // for each node
};

}  // namespace

Character read_gltf(std::string_view bytes, const std::filesystem::path& path) {
  try {
    return Importer(bytes, path).import();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace kinelab::sim
