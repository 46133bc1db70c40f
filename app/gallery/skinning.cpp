#include <fmt/format.h>

#include "app/gallery/motion/actor.hpp"
#include "app/gallery/motion/motion_parameters.hpp"
#include "app/gallery/skin/character_view.hpp"
#include "app/gallery/skin/creature.hpp"
#include "app/gallery/skin/placement.hpp"
#include "app/gallery/skin/upright.hpp"
#include "app/gallery/up_axis.hpp"
#include "app/scene/scene.hpp"
#include "sim/core/error.hpp"
#include "sim/io/text.hpp"
#include "sim/skin/mannequin.hpp"

namespace kinelab::app {

namespace {

struct SkinningParameters : Parameters {
  Choice method =
      scene.in("Skin")
          .choice("method", "linear", {"linear", "dual-quaternion"}, "How the bones' motions are blended")
          .keys("m");
  Text animation = scene.text("animation", "0",
                              "The clip, by name or by number from 0; blank for the rest pose. With a glTF "
                              "`motion`, one of that file's. A humanoid also has `walk` and `run`");
  Text bone =
      scene.text("bone", "neck2", "The joint that twists and whose weights are shown, by name or number");
  Number twist = scene.number("twist", 0, "rad", "Of that bone, about itself").slider(-3.1, 3.1);
  Text file = scene.file(
      "file", "A .gltf, .glb or .vrm character; without one, a dinosaur, or for a `motion` a mannequin");
  Choice up = declare_up(scene);

  MotionParameters moves{scene.in("Motion")};

  Toggle show_skeleton = scene.in("View").toggle("show_skeleton", false, "Draw the bones over the skin");
  Toggle show_weights = scene.toggle("show_weights", false, "Colour the skin by the weights of `bone`");
  Toggle wireframe = scene.toggle("wireframe", false, "Draw the triangles' edges");
  Toggle show_source =
      scene.toggle("show_source", true, "Draw the skeleton of `motion` beside the character");
};

class Skinning : public SceneOf<Skinning>,
                 public Playable,
                 public HasBody,
                 public HasCharacters,
                 public HasJoints,
                 public PlaysMotion,
                 public WritesBvh {
 public:
  static inline const SkinningParameters param;

  explicit Skinning(const Settings& settings) {
    const std::string& path = settings[param.file];
    if (const std::string& motion = settings[param.moves.motion]; !motion.empty())
      source_ = read_motion_file(motion, settings[param.moves.skeleton]);
    is_built_in_ = path.empty() && !source_;
    character_ = !path.empty() ? read_character_file(path) : source_ ? sim::mannequin() : creature();
    warnings_ = character_->warnings;
    up_ = settings[param.up];
    if (source_) std::ranges::copy(source_->warnings(), std::back_inserter(warnings_));
    if (up_ != "auto" && source_)
      warnings_.emplace_back(
          "up does nothing with a motion, which stands the character on its feet; the clip's axis is "
          "motion_up");
    if (up_ != "auto" || source_) return;
    up_ = guess_up(*character_);
    if (up_ != "y")
      warnings_.push_back(
          fmt::format("{}: its skeleton stands along {}, so that is shown as up; set up=y to "
                      "see it as it was saved",
                      path, up_));
  }

  void refine(Declaration& declaration) override {
    declaration[param.animation].choices =
        source_ ? source_->animation_names() : names_of(character_->animations);
    declaration[param.bone].choices = names_of(character_->skeleton.joints);
    if (is_built_in_) return;
    const std::vector<sim::Character::Skin>& skins = character_->skins;
    const bool has_bones = !skins.empty() && !skins[0].joints.empty();
    declaration[param.bone].initial =
        has_bones ? character_->skeleton.joints[skins[0].joints[skins[0].joints.size() / 2]].name : "0";
  }

  void configure(const Settings& settings) override {
    method_ = static_cast<sim::SkinningMethod>(settings.index(param.method));
    bone_ = chosen_among(names_of(character_->skeleton.joints), settings[param.bone], "bone");
    const std::optional<int> weighed = settings[param.show_weights] ? std::optional(bone_) : std::nullopt;
    if (!view_ || view_->weighed_joint() != weighed)
      view_ = std::make_shared<CharacterView>(character_, weighed);
    sim::RetargetDef def = param.moves.def(settings);
    if (!settings[param.file].empty()) def.target_name = settings[param.file];
    const std::string& animation = settings[param.animation];
    if (motion_ && def == def_ && animation == animation_) return;
    motion_ = choose_motion(character_, source_, animation, def, up_);
    if (is_retargeted()) {
      placement_ = place_as_a_person(motion_->retargeted()->puppet());
    } else if (animation != animation_ || placement_.bounds.empty()) {
      placement_ = place_on_stage(*character_, motion_->own_animation(), upright_turn(up_));
    }
    def_ = def;
    animation_ = animation;
  }

  Clip clip() const override { return clip_of(motion_->take()); }

  void seek(double time, const Settings& settings) override {
    pose_ = motion_->pose(frame_ = frame_shown(motion_->take(), time));
    if (bone_ >= 0) pose_.joints[bone_].rotation *= glm::angleAxis(settings[param.twist], axis_of_bone());
    sim::forward_kinematics(character_->skeleton, pose_.joints, world_);
    skins_.clear();
    for (const sim::Character::Skin& skin : character_->skins) skins_.emplace_back(skin, world_, method_);
  }

  Framing framing(const Settings& settings) const override {
    // The built-in character is long and low, so a wide picture holds it from nearer.
    return {.center = bounds_now().center() + (shows_source(settings) ? source_shift / 2.0F : glm::vec3(0)),
            .radius = (is_built_in_ ? 0.75F : 1.06F) * placement_.reach,
            .pitch = 0.25F};
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    view_->draw(pose_, world_, skins_, placement_.to_stage, bounds_now(), settings[param.wireframe], list);
    if (shows_source(settings))
      motion_->draw_source(frame_, sim::Transform{source_shift}.matrix() * placement_.to_stage, list);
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

  Body body(const Settings& /*settings*/) const override { return skinned_body(*character_, pose_, method_); }

  std::vector<sim::PosedCharacter> characters(const Settings& /*settings*/) const override {
    return {{.name = "character", .character = character_, .pose = pose_, .method = method_}};
  }

  std::vector<JointPosition> joints(const Settings& /*settings*/) const override {
    return joint_positions(character_->skeleton, world_);
  }

  std::vector<MotionStatus> motions() const override {
    MotionStatus status = motion_->status(frame_);
    status.takes_clips = !is_built_in_;
    return {status};
  }

  bool has_bvh() const override { return is_retargeted(); }
  std::string bvh(std::optional<Clip> sampling) const override {
    return motion_->bvh(sampling.value_or(clip()),
                        [&](double time) { return frame_shown(motion_->take(), time); });
  }

  std::vector<std::string> warnings() const override {
    std::vector<std::string> all = warnings_;
    std::ranges::copy(motion_->warnings(), std::back_inserter(all));
    return all;
  }

  std::size_t heap_bytes() const override {
    std::size_t sum = sim::bytes_of(pose_.joints, pose_.morph_weights, world_, skins_);
    for (const auto& weights : pose_.morph_weights) sum += sim::bytes_of(weights);
    for (const sim::PosedSkin& skin : skins_) sum += sim::bytes_of(skin.matrices, skin.motions);
    return sum;
  }

 private:
  static constexpr glm::vec3 source_shift{-1.05F, 0, 0.7F};  // to the left in the picture

  bool is_retargeted() const { return motion_ && motion_->retargeted() != nullptr; }
  bool shows_source(const Settings& settings) const { return is_retargeted() && settings[param.show_source]; }

  // A character that goes somewhere takes its bounds, and so the camera, with it.
  render::Bounds bounds_now() const {
    if ((!is_retargeted() && !def_.loop) || world_.empty()) return placement_.bounds;
    const glm::vec3 hips = placement_.to_stage * world_[motion_->hips()][3];
    glm::vec3 move = hips - placement_.bounds.center();
    move.y = std::max(move.y - 0.35F, 0.0F);
    return {placement_.bounds.low + move, placement_.bounds.high + move};
  }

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
  std::optional<MotionFile> source_;
  std::shared_ptr<const CharacterMotion> motion_;
  sim::RetargetDef def_;  // that it was made with, and the same for the animation
  std::string animation_;
  double frame_ = 0;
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

std::optional<std::vector<Assignment>> open_character(const std::string& path,
                                                      std::string_view /*extension*/) {
  if (!is_gltf_name(path)) return {};
  return {{{"file", path}}};
}

}  // namespace

SceneType skinning_scene() {
  Declaration scene{.name = "skinning",
                    .category = "Bones and skin",
                    .summary = "A character skinned in the vertex shader, built in or from glTF",
                    .advice =
                        "Turn twist up to 3: linear blending wrings the neck thin, and dual quaternions do "
                        "not. Drop a .glb, .gltf or .vrm file on the window to see your own, and then a .bvh "
                        "or .amc clip for it to play."};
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
