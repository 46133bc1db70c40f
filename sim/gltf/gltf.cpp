#include "sim/gltf/gltf.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "sim/core/limits.hpp"
#include "sim/gltf/primitive.hpp"
#include "sim/io/text.hpp"

namespace kinelab::sim {

namespace {

using gltf::Document;
using Track = Character::Track;

Transform transform_of(const tinygltf::Node& node) {
  const auto has = [](const std::vector<double>& numbers, std::size_t count, std::string_view name) {
    const bool are_sane =
        std::ranges::all_of(numbers, [](double x) { return std::abs(x) <= limits::coordinate; });
    if (!are_sane || (!numbers.empty() && numbers.size() != count))
      throw InputError(fmt::format("a node's {} must be {} numbers of a usable size", name, count));
    return !numbers.empty();
  };
  Transform transform;
  if (has(node.matrix, 16, "matrix"))
    return {position_of(glm::make_mat4(node.matrix.data())), transform.rotation,
            glm::make_mat4(node.matrix.data())};
  if (has(node.translation, 3, "translation"))
    transform.translation = glm::make_vec3(node.translation.data());
  if (has(node.rotation, 4, "rotation"))
    transform.rotation =
        glm::normalize(glm::dquat(node.rotation[3], node.rotation[0], node.rotation[1], node.rotation[2]));
  if (has(node.scale, 3, "scale")) transform.stretch = scaling(glm::make_vec3(node.scale.data()));
  return transform;
}

class Importer {
 public:
  Importer(std::string_view bytes, const std::filesystem::path& path)
      : name_(path), document_(bytes, path), model_(document_.model()) {}

  Character import() {
    for (const std::string_view line : split(document_.warning(), '\n')) {
      if (!line.empty()) warn(line);
    }
    for (const std::string& extension : model_.extensionsUsed) {
      if (extension != "KHR_mesh_quantization")
        warn(fmt::format("leaving out the extension {}", in_quotes(extension)));
    }
    if (!model_.cameras.empty()) warn("leaving out its cameras");
    read_nodes();
    for (const tinygltf::Skin& skin : model_.skins) read_skin(skin);
    const std::vector<bool> is_shown = shown_joints();
    for (std::size_t node = 0; node < model_.nodes.size(); ++node) {
      if (model_.nodes[node].mesh != -1 && is_shown[joint_of_[node]])
        read_mesh(model_.nodes[node], joint_of_[node]);
    }
    for (const tinygltf::Animation& animation : model_.animations) read_animation(animation);
    if (character_.parts.empty()) warn("its scene has no triangles");
    return std::move(character_);
  }

 private:
  void warn(std::string_view message) {
    const std::string line = fmt::format("{}: {}", name_, message);
    if (character_.warnings.size() < 50 && std::ranges::count(character_.warnings, line) == 0)
      character_.warnings.push_back(line);
  }

  int joint_of(int node) const { return Document::at(joint_of_, node, "node"); }

  void read_nodes() {
    limits::require_within(static_cast<double>(model_.nodes.size()), limits::joints, "nodes");
    joint_of_.assign(model_.nodes.size(), -1);
    std::vector<int> parents = joint_of_;
    for (int node = 0; node < std::ssize(parents); ++node) {
      for (const int child : model_.nodes[node].children) {
        if (Document::at(parents, child, "node") >= 0)
          throw InputError(fmt::format("node {} has two parents", child));
        parents[child] = node;
      }
    }
    std::vector<int> waiting;
    for (int node = static_cast<int>(parents.size()) - 1; node >= 0; --node) {
      if (parents[node] < 0) waiting.push_back(node);
    }
    while (!waiting.empty()) {
      const int index = waiting.back();
      const tinygltf::Node& node = model_.nodes[index];
      waiting.pop_back();
      joint_of_[index] =
          character_.skeleton.add(node.name.empty() ? fmt::format("node{}", index) : node.name,
                                  parents[index] < 0 ? -1 : joint_of_[parents[index]], transform_of(node));
      waiting.insert(waiting.end(), node.children.rbegin(), node.children.rend());
    }
    if (character_.skeleton.size() != std::ssize(parents)) throw InputError("its nodes make a cycle");
    character_.morph_weights.resize(parents.size());
  }

  std::vector<bool> shown_joints() {
    std::vector<bool> is_shown(joint_of_.size(), model_.scenes.empty());
    if (model_.scenes.empty()) return is_shown;
    if (model_.scenes.size() > 1) warn("leaving out all its scenes but the default one");
    for (const int node : Document::at(model_.scenes, std::max(model_.defaultScene, 0), "scene").nodes)
      is_shown[joint_of(node)] = true;
    for (std::size_t j = 0; j < is_shown.size(); ++j) {
      const int parent = character_.skeleton.joints[j].parent;
      if (parent >= 0 && is_shown[parent]) is_shown[j] = true;
    }
    return is_shown;
  }

  void read_skin(const tinygltf::Skin& source) {
    Character::Skin& skin = character_.skins.emplace_back();
    for (const int node : source.joints) skin.joints.push_back(joint_of(node));
    skin.inverse_binds.assign(skin.joints.size(), glm::dmat4(1));
    if (source.inverseBindMatrices == -1) return;
    const std::vector<double> numbers =
        document_.numbers(source.inverseBindMatrices, 16, "inverseBindMatrices");
    if (numbers.size() < 16 * skin.joints.size())
      throw InputError("a skin has fewer inverse bind matrices than joints");
    for (std::size_t i = 0; i < skin.joints.size(); ++i)
      skin.inverse_binds[i] = glm::make_mat4(&numbers[16 * i]);
  }

  // -1, with a warning, for one that cannot be read.
  int image_of(int index) {
    const tinygltf::Image& image = Document::at(model_.images, index, "image");
    const auto [place, is_new] = images_.emplace(index, -1);
    if (!is_new) return place->second;
    const std::span<const unsigned char> bytes =
        image.bufferView >= 0 ? document_.view_bytes(image.bufferView) : std::span(image.image);
    try {
      character_.images.push_back(decode_image({reinterpret_cast<const char*>(bytes.data()), bytes.size()},
                                               fmt::format("leaving out image {}", index)));
      place->second = static_cast<int>(character_.images.size()) - 1;
    } catch (const InputError& error) {
      warn(error.what());
    }
    double total = 0;
    for (const Image& decoded : character_.images) total += static_cast<double>(decoded.bytes.size());
    limits::require_memory(3 * total, "its textures");  // the renderer keeps copies
    return place->second;
  }

  Character::Material material_of(const tinygltf::Material& source) {
    Character::Material material;
    const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
    if (pbr.baseColorFactor.size() == 4)
      material.color = glm::clamp(glm::make_vec4(pbr.baseColorFactor.data()), 0.0, 1.0);
    if (source.alphaMode == "MASK" || source.alphaMode == "BLEND")
      material.cutout = source.alphaMode == "MASK" ? static_cast<float>(source.alphaCutoff) : 0.1F;
    if (source.alphaMode == "BLEND") warn("drawing its translucent materials as solid");
    if (std::max({pbr.metallicRoughnessTexture.index, source.normalTexture.index,
                  source.occlusionTexture.index, source.emissiveTexture.index}) >= 0) {
      warn("leaving out all textures but the base colour's");
    }
    if (pbr.baseColorTexture.index == -1) return material;
    const tinygltf::Texture& texture = Document::at(model_.textures, pbr.baseColorTexture.index, "texture");
    if (texture.source != -1) material.image = image_of(texture.source);
    if (texture.sampler == -1) return material;
    const tinygltf::Sampler& sampler = Document::at(model_.samplers, texture.sampler, "sampler");
    const auto wrap = [](int mode) {
      using enum Character::Material::Wrap;
      return mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE     ? clamp
             : mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? mirror
                                                             : repeat;
    };
    return {material.color,
            material.image,
            wrap(sampler.wrapS),
            wrap(sampler.wrapT),
            sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST,
            material.cutout};
  }

  void read_mesh(const tinygltf::Node& node, int joint) {
    const tinygltf::Mesh& mesh = Document::at(model_.meshes, node.mesh, "mesh");
    const std::size_t joint_count =
        node.skin == -1 ? 0 : Document::at(character_.skins, node.skin, "skin").joints.size();
    character_.morph_weights[joint] = node.weights.empty() ? mesh.weights : node.weights;
    for (const tinygltf::Primitive& primitive : mesh.primitives) {
      if (primitive.mode < TINYGLTF_MODE_TRIANGLES || primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN ||
          !primitive.attributes.contains("POSITION")) {
        warn("leaving out its points and lines");
        continue;
      }
      const tinygltf::Material plain;
      const tinygltf::Material& material =
          primitive.material == -1 ? plain : Document::at(model_.materials, primitive.material, "material");
      Character::Part& part = character_.parts.emplace_back(gltf::read_primitive(
          document_, primitive, joint_count, material.pbrMetallicRoughness.baseColorTexture.texCoord));
      part.joint = joint;
      part.skin = part.influences.empty() ? -1 : node.skin;
      part.material = material_of(material);
    }
  }

  void read_animation(const tinygltf::Animation& source) {
    Character::Animation& animation = character_.animations.emplace_back(Character::Animation{source.name});
    for (const tinygltf::AnimationChannel& channel : source.channels) {
      constexpr std::string_view paths[] = {"translation", "rotation", "scale", "weights"};
      constexpr std::string_view interpolations[] = {"STEP", "LINEAR", "CUBICSPLINE"};
      const tinygltf::AnimationSampler& sampler =
          Document::at(source.samplers, channel.sampler, "animation sampler");
      const auto* path = std::ranges::find(paths, channel.target_path);
      const auto* interpolation = std::ranges::find(interpolations, sampler.interpolation);
      if (interpolation == std::end(interpolations))
        throw InputError(fmt::format("the interpolation {} is unknown", in_quotes(sampler.interpolation)));
      if (path == std::end(paths) || channel.target_node == -1) {
        warn(fmt::format("leaving out the animation of {}", in_quotes(channel.target_path)));
        continue;
      }
      Track track{joint_of(channel.target_node), static_cast<Track::Path>(path - paths),
                  static_cast<Track::Interpolation>(interpolation - interpolations)};
      const int components = track.path == Track::Path::weights    ? 1
                             : track.path == Track::Path::rotation ? 4
                                                                   : 3;
      track.times = document_.numbers(sampler.input, 1, "animation times");
      track.values = document_.numbers(sampler.output, components, "animation values");
      if (track.times.empty() || !std::ranges::is_sorted(track.times))
        throw InputError(fmt::format("the times in accessor {} are missing or out of order", sampler.input));
      const std::size_t slots =
          track.times.size() * (track.interpolation == Track::Interpolation::cubic_spline ? 3 : 1);
      if (components == 1 ? track.values.size() % slots != 0 : track.values.size() != slots * components) {
        throw InputError(fmt::format("the values in accessor {} do not match the {} times in accessor {}",
                                     sampler.output, track.times.size(), sampler.input));
      }
      animation.duration = std::max(animation.duration, track.times.back());
      limits::require_within(60 * animation.duration, limits::frames, "frames");
      animation.tracks.push_back(std::move(track));
    }
  }

  std::string name_;
  Document document_;
  const tinygltf::Model& model_;
  Character character_;
  std::vector<int> joint_of_;  // for each node
  std::map<int, int> images_;  // from the file's numbering to the character's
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
