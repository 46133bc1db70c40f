#include "sim/gltf/character_take.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "sim/rig/decompose.hpp"

namespace kinelab::sim::gltf {

namespace {

// The same map with its origin at 0, and a stretch along the axes if it can have one.
Transform as_node(const Transform& transform) {
  if (!is_scaling(transform.stretch)) return decompose(transform.matrix());
  return {position_of(transform.matrix()), transform.rotation, transform.stretch};
}

void append_vector(std::vector<float>& values, glm::vec3 v) { values.insert(values.end(), {v.x, v.y, v.z}); }

// q and -q are one rotation. This takes the one that is nearer to `before`, since some players blend the
// four numbers as they are.
void append_rotation(std::vector<float>& values, glm::quat q, std::span<const float> before) {
  if (!before.empty() && glm::dot(glm::make_vec4(before.last(4).data()), glm::vec4(q.x, q.y, q.z, q.w)) < 0)
    q = -q;
  values.insert(values.end(), {q.x, q.y, q.z, q.w});
}

glm::vec3 scale_of(const Transform& node) {
  return {node.stretch[0][0], node.stretch[1][1], node.stretch[2][2]};
}

// So many weights of a joint's morph targets. Those that it lacks are 0.
void append_weights(std::vector<float>& values, const std::vector<std::vector<double>>& weights,
                    std::size_t joint, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i)
    values.push_back(
        joint < weights.size() && i < weights[joint].size() ? static_cast<float>(weights[joint][i]) : 0);
}

// For each joint.
std::vector<std::size_t> morph_counts(const Character& character) {
  std::vector<std::size_t> counts(character.skeleton.size());
  for (const Character::Part& part : character.parts)
    counts[part.joint] = std::max(counts[part.joint], part.morphs.size());
  return counts;
}

}  // namespace

CharacterTake::CharacterTake(const PosedCharacter& first, std::int64_t first_frame)
    : name_(first.name), character_(first.character), frames_{first_frame} {
  Pose rest = character_->skeleton.rest_pose();
  rest.push_back(decompose(first.placement));
  std::vector<std::size_t> morphs = morph_counts(*character_);
  morphs.push_back(0);
  for (std::size_t joint = 0; joint < rest.size(); ++joint) {
    const Transform node = as_node(rest[joint]);
    NodeKeys& keys = keys_.emplace_back();
    append_vector(keys.translation.rest, node.translation);
    append_rotation(keys.rotation.rest, node.rotation, {});
    append_vector(keys.scale.rest, scale_of(node));
    append_weights(keys.weights.rest, character_->morph_weights, joint, morphs[joint]);
  }
  add(first);
}

std::string CharacterTake::obstacle(const PosedCharacter& posed) {
  const Character& character = *posed.character;
  if (posed.method != SkinningMethod::linear && !character.skins.empty())
    return "glTF has no dual-quaternion skinning";
  const auto shears = [](const Transform& transform) { return !is_scaling(as_node(transform).stretch); };
  if (std::ranges::any_of(posed.pose.joints, shears) || shears(decompose(posed.placement)))
    return "glTF's nodes cannot shear";
  for (const Character::Skin& skin : character.skins) {
    if (std::set(skin.joints.begin(), skin.joints.end()).size() < skin.joints.size())
      return "glTF's skins cannot have a joint twice";
  }
  return "";
}

double CharacterTake::bytes_per_frame(const PosedCharacter& posed) {
  constexpr std::size_t per_node = 3 + 4 + 3;
  std::size_t floats = 1 + per_node;  // the time and the placement
  for (const std::size_t morphs : morph_counts(*posed.character)) floats += per_node + morphs;
  return static_cast<double>(sizeof(float) * floats);
}

bool CharacterTake::can_go_on_with(const PosedCharacter& posed) const {
  return posed.character == character_ && posed.name == name_;
}

void CharacterTake::add(const PosedCharacter& posed) {
  for (std::size_t joint = 0; joint < keys_.size(); ++joint) {
    const Transform node =
        joint + 1 < keys_.size() ? as_node(posed.pose.joints.at(joint)) : decompose(posed.placement);
    auto& [translation, rotation, scale, weights] = keys_[joint];
    append_vector(translation.values, node.translation);
    append_rotation(rotation.values, node.rotation,
                    rotation.values.empty() ? rotation.rest : rotation.values);
    append_vector(scale.values, scale_of(node));
    append_weights(weights.values, posed.pose.morph_weights, joint, weights.rest.size());
  }
  ++frames_.count;
  bytes_ += bytes_per_frame(posed);
}

// The meshes' nodes come first, so that a reader meets the parts in their order. A rigid mesh is on its
// joint's node. A skinned one goes where its skin's joints take it, so it has a node of its own in the scene,
// and a joint that did nothing but hold it gets none: its place in `nodes` stays -1.
std::vector<CharacterTake::Mesh> CharacterTake::add_nodes(GlbFile& file, std::vector<int>& nodes) const {
  const std::vector<Joint>& joints = character_->skeleton.joints;
  const auto add_node = [&](int joint) { return file.add("nodes", {{"name", joints[joint].name}}); };
  nodes.assign(joints.size(), -1);
  std::vector<bool> needs_node(joints.size(), true);
  std::vector<Mesh> meshes;
  for (const Character::Part& part : character_->parts) {
    if (part.triangles.empty()) continue;
    if (!meshes.empty()) {
      std::span<const Character::Part>& run = meshes.back().parts;
      if (&run.back() + 1 == &part && run.back().joint == part.joint && run.back().skin == part.skin) {
        run = {run.data(), run.size() + 1};
        continue;
      }
    }
    const int node = meshes.emplace_back(Mesh{{&part, 1}, add_node(part.joint)}).node;
    if (part.skin >= 0) {
      needs_node[part.joint] = false;
      file.attach(node, -1);
    } else if (nodes[part.joint] < 0) {
      nodes[part.joint] = node;
    } else {
      file.attach(node, nodes[part.joint]);
    }
  }
  for (const Joint& joint : joints) {
    if (joint.parent >= 0) needs_node[joint.parent] = true;
  }
  for (const Character::Skin& skin : character_->skins) {
    for (const int joint : skin.joints) needs_node[joint] = true;
  }
  for (int joint = 0; joint < std::ssize(joints); ++joint) {
    if (needs_node[joint] && nodes[joint] < 0) nodes[joint] = add_node(joint);
  }
  nodes.push_back(file.add("nodes", {{"name", name_}}));
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    if (nodes[joint] >= 0)
      file.attach(nodes[joint], joints[joint].parent < 0 ? nodes.back() : nodes[joints[joint].parent]);
  }
  return meshes;
}

// Each primitive of a mesh must have all of its morph targets.
int CharacterTake::add_mesh(const Mesh& mesh, GlbFile& file, PartWriter& parts) const {
  const int joint = mesh.parts[0].joint;
  nlohmann::json result{{"name", character_->skeleton.joints[joint].name}};
  for (const Character::Part& part : mesh.parts) {
    nlohmann::json primitive = parts.primitive(part, character_);
    for (std::size_t i = 0; i < keys_[joint].weights.rest.size(); ++i) {
      Character::Morph morph = i < part.morphs.size() ? part.morphs[i] : Character::Morph();
      morph.positions.resize(part.positions.size(), glm::vec3(0));
      nlohmann::json& target = primitive["targets"][i];
      target["POSITION"] = file.add_attribute(morph.positions, /*with_bounds=*/true);
      if (!morph.normals.empty() && !part.normals.empty())
        target["NORMAL"] = file.add_attribute(morph.normals);
      if (&part == mesh.parts.data() || !morph.name.empty())
        result["extras"]["targetNames"][i] = morph.name.empty() ? "target_" + std::to_string(i) : morph.name;
    }
    result["primitives"].push_back(std::move(primitive));
  }
  return file.add("meshes", std::move(result));
}

int CharacterTake::add_skin(const Character::Skin& skin, std::span<const int> nodes, GlbFile& file) const {
  nlohmann::json result{{"name", name_}};
  std::vector<float> numbers;
  for (std::size_t i = 0; i < skin.joints.size(); ++i) {
    result["joints"].push_back(nodes[skin.joints[i]]);
    const glm::mat4 affine{glm::mat4x3(skin.inverse_binds[i])};  // whose last row is exact
    numbers.insert(numbers.end(), glm::value_ptr(affine), glm::value_ptr(affine) + 16);
  }
  result["inverseBindMatrices"] = file.add_floats(numbers, 16, GlbFile::other);
  return file.add("skins", std::move(result));
}

void CharacterTake::animate_node(int node, const char* path, const Keys& keys, GlbFile& file,
                                 Channels& channels) const {
  const std::size_t width = keys.rest.size();
  if (width == 0) return;
  file.node(node)[path] = keys.rest;
  bool moves = false;
  for (std::size_t i = 0; i < keys.values.size() && !moves; ++i)
    moves = keys.values[i] != keys.rest[i % width];
  const int components = std::string_view(path) == "weights" ? 1 : static_cast<int>(width);
  if (moves) channels.add(node, path, frames_, file.add_floats(keys.values, components, GlbFile::other));
}

void CharacterTake::finish(bool is_at_end, GlbFile& file, PartWriter& parts, Channels& channels) {
  frames_.is_at_end = is_at_end;
  std::vector<int> nodes;    // one for each of keys_
  std::map<int, int> skins;  // from the character's to the file's
  for (const Mesh& mesh : add_nodes(file, nodes)) {
    const Character::Part& part = mesh.parts[0];
    file.node(mesh.node)["mesh"] = add_mesh(mesh, file, parts);
    animate_node(mesh.node, "weights", keys_[part.joint].weights, file, channels);
    if (part.skin < 0) continue;
    if (!skins.contains(part.skin)) skins[part.skin] = add_skin(character_->skins[part.skin], nodes, file);
    file.node(mesh.node)["skin"] = skins[part.skin];
  }
  for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
    if (nodes[joint] < 0) continue;
    animate_node(nodes[joint], "translation", keys_[joint].translation, file, channels);
    animate_node(nodes[joint], "rotation", keys_[joint].rotation, file, channels);
    animate_node(nodes[joint], "scale", keys_[joint].scale, file, channels);
  }
  int top = nodes.back();
  if (frames_.first > 0 || !is_at_end) {
    top = file.add("nodes", {{"name", name_ + " shown"}});
    file.attach(nodes.back(), top);
    channels.show_only_during(top, frames_);
  }
  file.attach(top, -1);
}

}  // namespace kinelab::sim::gltf
