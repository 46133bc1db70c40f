#include <utility>

#include <fmt/format.h>

#include "app/gallery/skin/character_view.hpp"
#include "app/gallery/skin/creature.hpp"
#include "app/gallery/skin/placement.hpp"
#include "app/gallery/skin/upright.hpp"
#include "app/gallery/up_axis.hpp"
#include "app/scene/scene.hpp"
#include "sim/core/error.hpp"
#include "sim/gltf/gltf.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/text.hpp"
#include "sim/skin/bind_pose.hpp"

namespace kinelab::app {

namespace {

// An item that has no name is known by its number.
template <class Item>
std::vector<std::string> names_of(const std::vector<Item>& items) {
  std::vector<std::string> names;
  for (const Item& item : items)
    names.push_back(item.name.empty() ? std::to_string(names.size()) : item.name);
  return names;
}

// By name, or else by number. With nothing to choose from, "0" is -1.
int chosen(const Settings& settings, Handle<std::string> parameter, const std::vector<std::string>& names) {
  const std::string& wanted = settings[parameter];
  if (const auto found = std::ranges::find(names, wanted); found != names.end())
    return static_cast<int>(found - names.begin());
  for (int i = 0; i < std::ssize(names); ++i) {
    if (wanted == std::to_string(i) || sim::equal_ignoring_case(names[i], wanted)) return i;
  }
  if (wanted.empty() || wanted == "0") return -1;
  throw sim::InputError(fmt::format("{}: there is no {} among the {} that the character has{}",
                                    settings.declaration()[parameter].name, sim::in_quotes(wanted),
                                    names.size(), sim::suggestion(wanted, names)));
}

struct SkinningParameters : Parameters {
  Choice method =
      scene.in("Skin")
          .choice("method", "linear", {"linear", "dual-quaternion"}, "How the bones' motions are blended")
          .keys("m");
  Text animation =
      scene.text("animation", "0", "The clip, by name or by number from 0; blank for the rest pose");
  Text bone =
      scene.text("bone", "neck2", "The joint that twists and whose weights are shown, by name or number");
  Number twist = scene.number("twist", 0, "rad", "Of that bone, about itself").slider(-3.1, 3.1);
  Text file = scene.file("file", "A .gltf, .glb or .vrm character; without one, a dinosaur");
  Choice up = declare_up(scene);

  Toggle show_skeleton = scene.in("View").toggle("show_skeleton", false, "Draw the bones over the skin");
  Toggle show_weights = scene.toggle("show_weights", false, "Colour the skin by the weights of `bone`");
  Toggle wireframe = scene.toggle("wireframe", false, "Draw the triangles' edges");
};

class Skinning : public SceneOf<Skinning>,
                 public Playable,
                 public HasBody,
                 public HasCharacters,
                 public HasJoints {
 public:
  static inline const SkinningParameters param;

  explicit Skinning(const Settings& settings) {
    const std::string& path = settings[param.file];
    is_built_in_ = path.empty();
    character_ = is_built_in_
                     ? creature()
                     : std::make_shared<const sim::Character>(sim::read_gltf(sim::read_file(path), path));
    warnings_ = character_->warnings;
    up_ = settings[param.up];
    if (up_ != "auto") return;
    up_ = guess_up(*character_);
    if (up_ != "y")
      warnings_.push_back(
          fmt::format("{}: its skeleton stands along {}, so that is shown as up; set up=y to "
                      "see it as it was saved",
                      path, up_));
  }

  void refine(Declaration& declaration) override {
    declaration[param.animation].choices = names_of(character_->animations);
    declaration[param.bone].choices = names_of(character_->skeleton.joints);
    if (is_built_in_) return;
    const std::vector<sim::Character::Skin>& skins = character_->skins;
    const bool has_bones = !skins.empty() && !skins[0].joints.empty();
    declaration[param.bone].initial =
        has_bones ? character_->skeleton.joints[skins[0].joints[skins[0].joints.size() / 2]].name : "0";
  }

  void configure(const Settings& settings) override {
    method_ = static_cast<sim::SkinningMethod>(settings.index(param.method));
    bone_ = chosen(settings, param.bone, names_of(character_->skeleton.joints));
    const std::optional<int> weighed = settings[param.show_weights] ? std::optional(bone_) : std::nullopt;
    if (!view_ || view_->weighed_joint() != weighed)
      view_ = std::make_shared<CharacterView>(character_, weighed);
    const int index = chosen(settings, param.animation, names_of(character_->animations));
    const sim::Character::Animation* wanted = index < 0 ? nullptr : &character_->animations[index];
    if (std::exchange(animation_, wanted) != wanted || placement_.bounds.empty())
      placement_ = place_on_stage(*character_, animation_, upright_turn(up_));
  }

  Clip clip() const override {
    return Clip{static_cast<int>(60 * (animation_ ? animation_->duration : 0) + 1e-3) + 1, 60};
  }

  void seek(double time, const Settings& settings) override {
    pose_ = sim::pose_of(*character_, animation_, clip().frame_at(time) / 60);
    if (bone_ >= 0) pose_.joints[bone_].rotation *= glm::angleAxis(settings[param.twist], axis_of_bone());
    sim::forward_kinematics(character_->skeleton, pose_.joints, world_);
    skins_.clear();
    for (const sim::Character::Skin& skin : character_->skins) skins_.emplace_back(skin, world_, method_);
  }

  Framing framing(const Settings& /*settings*/) const override {
    // The built-in character is long and low, so a wide picture holds it from nearer.
    return {.center = placement_.bounds.center(),
            .radius = (is_built_in_ ? 0.75F : 1.06F) * placement_.reach,
            .pitch = 0.25F};
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    view_->draw(pose_, world_, skins_, placement_.to_stage, placement_.bounds, settings[param.wireframe],
                list);
    if (!settings[param.show_skeleton]) return;
    const auto at = [&](int joint) { return glm::vec3(placement_.to_stage * world_[joint][3]); };
    for (int joint = 0; joint < character_->skeleton.size(); ++joint) {
      const int parent = character_->skeleton.joints[joint].parent;
      const auto has_parent = [parent](const sim::Character::Skin& skin) {
        return std::ranges::count(skin.joints, parent) > 0;
      };
      if (std::ranges::none_of(character_->skins, has_parent)) continue;
      list.lines.push_back({at(parent), at(joint), render::palette::ink, 6, true});
      list.lines.push_back({at(parent), glm::mix(at(parent), at(joint), 0.9F),
                            parent == bone_ ? render::palette::red : render::palette::cream, 3, true});
    }
  }

  // By the divergence theorem, which holds for a closed mesh.
  void measure(const Settings& settings, Readings& readings) const override {
    const Body mesh = body(settings);
    double volume = 0;
    for (const glm::uvec3& t : mesh.triangles)
      volume += glm::determinant(glm::dmat3(mesh.vertices[t.x], mesh.vertices[t.y], mesh.vertices[t.z])) / 6;
    readings.set("volume", volume);
  }

  Body body(const Settings& /*settings*/) const override {
    Body result;
    for (const sim::Character::Part& part : character_->parts) {
      const auto first = static_cast<unsigned>(result.vertices.size());
      const bool is_mirrored = sim::is_mirrored(*character_, part, world_);
      for (const glm::uvec3& t : part.triangles)
        result.triangles.push_back(first + (is_mirrored ? glm::uvec3(t.x, t.z, t.y) : t));
      for (const glm::vec3& vertex : sim::posed_vertices(*character_, part, pose_, world_, method_))
        result.vertices.push_back(vertex);
    }
    return result;
  }

  std::vector<sim::PosedCharacter> characters(const Settings& /*settings*/) const override {
    return {{.name = "character", .character = character_, .pose = pose_, .method = method_}};
  }

  std::vector<JointPosition> joints(const Settings& /*settings*/) const override {
    return joint_positions(character_->skeleton, world_);
  }
  std::vector<std::string> warnings() const override { return warnings_; }

  std::size_t heap_bytes() const override {
    std::size_t sum = sim::bytes_of(pose_.joints, pose_.morph_weights, world_, skins_);
    for (const auto& weights : pose_.morph_weights) sum += sim::bytes_of(weights);
    for (const sim::PosedSkin& skin : skins_) sum += sim::bytes_of(skin.matrices, skin.motions);
    return sum;
  }

 private:
  // Toward its first child, or else on from its parent.
  glm::dvec3 axis_of_bone() const {
    const auto& joints = character_->skeleton.joints;
    const auto child = std::ranges::find(joints, bone_, &sim::Joint::parent);
    const sim::Transform& own = joints[bone_].rest;
    const glm::dvec3 along = child != joints.end() ? own.stretch * child->rest.translation
                                                   : glm::conjugate(own.rotation) * own.translation;
    return glm::length(along) > 1e-12 ? glm::normalize(along) : glm::dvec3(0, 1, 0);
  }

  std::shared_ptr<const sim::Character> character_;
  std::shared_ptr<const CharacterView> view_;
  const sim::Character::Animation* animation_ = nullptr;
  sim::SkinningMethod method_ = sim::SkinningMethod::linear;
  bool is_built_in_;
  int bone_ = -1;
  sim::CharacterPose pose_;
  std::vector<glm::dmat4> world_;
  std::vector<sim::PosedSkin> skins_;
  std::string up_;
  Placement placement_;
  std::vector<std::string> warnings_;
};

std::optional<std::vector<Assignment>> open_character(const std::string& path, std::string_view extension) {
  if (extension != ".gltf" && extension != ".glb" && extension != ".vrm") return {};
  return {{{"file", path}}};
}

}  // namespace

SceneType skinning_scene() {
  Declaration scene{.name = "skinning",
                    .category = "Bones and skin",
                    .summary = "A character skinned in the vertex shader, built in or from glTF",
                    .advice =
                        "Turn twist up to 3: linear blending wrings the neck thin, and dual quaternions do "
                        "not. Drop a .glb, .gltf or .vrm file on the window to see your own."};
  scene.probes = {{"volume", "m³", "That the skin encloses, if it is closed"}};
  scene.plots = {{"Volume", {"volume"}}};
  scene.presets = {
      {"twist", "The candy-wrapper fault; press m to cure it", {{"file", ""}, {"animation", "twist"}}},
      {"weights",
       "The neck's weights, and the skeleton",
       {{"file", ""}, {"animation", "graze"}, {"show_weights", "true"}, {"show_skeleton", "true"}}}};
  return make_scene_type<Skinning>(scene, open_character);
}

}  // namespace kinelab::app
