#include "app/gallery/mocap/edited_clip.hpp"
#include "app/gallery/mocap/figure.hpp"
#include "app/gallery/motion/actor.hpp"
#include "app/gallery/motion/motion_parameters.hpp"
#include "app/gallery/trail.hpp"
#include "app/gallery/up_axis.hpp"
#include "app/scene/scene.hpp"
#include "sim/core/scratch.hpp"
#include "sim/mocap/bvh.hpp"
#include "sim/mocap/stance.hpp"
#include "sim/skin/mannequin.hpp"

namespace kinelab::app {

namespace {

struct MocapParameters : Parameters {
  Text warp = scene.in("Edit").text(
      "warp", "",
      "OLD:NEW[,OLD:NEW...] makes the pose of frame OLD come at frame NEW; end:NEW sets the length");
  Text reach = scene.text(
      "reach", "", "JOINT=X,Y,Z[;...] moves joints by that much in every frame, by inverse kinematics");
  TrimParameters timing{scene};

  Text file = scene.in("Clip").file("file", "An .amc, .asf or .bvh file; without one, a built-in walk");
  Text skeleton = scene.file("skeleton", "An .amc's .asf; by default the one beside it");
  Number rate =
      scene.number("rate", 120, "1/s", "Frames a second; by default the file's own, and 120 for an .amc")
          .log_slider(10, 480)
          .valid(1e-4, 1e6)
          .on_restart();
  Choice up = declare_up(scene);
  Number trail = scene.number("trail", 0.6, "s", "How long the trails of the head, hands and feet are")
                     .slider(0, 3)
                     .valid(0, 1e6);
  Toggle show_body = scene
                         .toggle("show_body", false,
                                 "Show a humanoid's clip on a mannequin, which --obj and --gltf then write")
                         .keys("b");
  Text map =
      scene.text("map", "", "For the mannequin: JOINT=@ROLE[,...] names joints that were matched wrongly");
};

class Mocap : public SceneOf<Mocap>,
              public Playable,
              public Draggable,
              public HasJoints,
              public WritesBvh,
              public PlaysMotion,
              public HasBody,
              public HasCharacters {
 public:
  static inline const MocapParameters param;

  explicit Mocap(const Settings& settings)
      : motion_(
            std::make_shared<sim::MotionClip>(load_motion(settings[param.file], settings[param.skeleton]))),
        up_(settings[param.up] == "auto" ? guess_up(*motion_) : std::string_view(settings[param.up])),
        figure_(*motion_, up_) {}

  void refine(Declaration& declaration) override {
    declaration[param.rate].initial = motion_->rate;
    freedoms_ = declare_freedoms(*motion_, declaration);
  }

  void configure(const Settings& settings) override {
    std::vector<double> offsets;
    for (const Handle<double> freedom : freedoms_) offsets.push_back(settings[freedom]);
    edits_ = std::make_shared<ClipEdits>(*motion_, std::move(offsets), settings[param.warp],
                                         settings[param.reach]);
    rate_ = settings[param.rate];
    const sim::Take edited{motion_->skeleton,
                           figure_.hips(),
                           edits_->frames(),
                           rate_,
                           {},
                           [motion = motion_, edits = edits_](double frame, sim::Pose& pose) {
                             edits->pose(*motion, frame, pose);
                           }};
    const sim::RetargetDef def{.map = settings[param.map],
                               .trim = settings[param.timing.trim],
                               .loop = settings[param.timing.loop],
                               .up = up_};
    cut_ = std::make_shared<sim::Cut>(sim::cut(edited, def.trim, def.loop, sim::up_vector(up_)));
    sheet_ = std::make_shared<MotionSheet>(sheet_of(edited, cut_->range));
    is_map_idle_ = !def.map.empty() && !settings[param.show_body];
    if (settings[param.show_body]) {
      dress(edited, def);
    } else {
      body_.reset();
    }
  }

  Clip clip() const override { return clip_of(cut_->take); }
  void seek(double time, const Settings& /*settings*/) override {
    world_ = world_at(frame_ = frame_shown(cut_->take, time));
  }

  bool grab(const Pointer& pointer, Settings& /*settings*/) override {
    std::vector<glm::vec3> points;
    for (const glm::dmat4& joint : world_) points.push_back(figure_.on_stage(joint));
    const std::optional<std::size_t> picked = pointer.pick(points, 0.03F);
    if (!picked) return false;
    const sim::Joint& named = motion_->skeleton.joints[*picked];
    const int joint = named.name.empty() ? named.parent : static_cast<int>(*picked);
    if (sim::limb_of(*motion_, joint).empty()) return false;
    grip_ = {joint, pointer.on_plane(points[joint], pointer.direction), pointer.direction,
             edits_->offset_of(joint), center()};
    return true;
  }
  void drag(const Pointer& pointer, Settings& settings) override {
    const glm::dvec3 moved = figure_.in_clip(pointer.on_plane(grip_->start, grip_->facing) - grip_->start);
    settings.set(param.reach, edits_->reach_with(*motion_, grip_->joint, grip_->offset + moved));
  }
  void release() override { grip_.reset(); }

  Framing framing(const Settings& /*settings*/) const override {
    return {.center = (grip_ ? grip_->center : center()) +
                      (edits_->is_warped() ? original_shift / 2.0F : glm::vec3(0)),
            .radius = edits_->is_warped() ? 1.5F : 1.15F,
            .pitch = 0.22F};
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    using namespace render::palette;
    const sim::Skeleton& skeleton = motion_->skeleton;
    list.stage.grid_spacing = 0.5F;
    if (body_) {
      glm::dmat4 to_stage =
          figure_.to_stage() * glm::inverse(body_->motion->retargeted()->source_to_character());
      to_stage[3].y = 0;
      body_->draw(body_->stance(frame_), to_stage, list);
    } else {
      figure_.draw(skeleton, world_, {}, orange, list);
    }
    if (edits_->is_warped()) {
      motion_->find_pose(cut_->original_frame(frame_), {}, work_->pose);
      sim::forward_kinematics(skeleton, work_->pose, work_->world);
      figure_.draw(skeleton, work_->world, original_shift, grey, list);
      list.legend.add() = {"warped", orange};
      list.legend.add() = {"original", grey};
    }
    for (int joint = 0; joint < skeleton.size(); ++joint) {
      if (edits_->moves(joint)) list.spheres.push_back({figure_.on_stage(world_[joint]), 0.04F, red});
    }
    if (settings[param.trail] > 0) draw_trails(settings[param.trail] * rate_, list);
  }

  void measure(const Settings& /*settings*/, Readings& readings) const override {
    readings.set("root_height", world_[figure_.hips()][3].y);
  }

  std::vector<JointPosition> joints(const Settings& /*settings*/) const override {
    return joint_positions(motion_->skeleton, world_);
  }

  std::string bvh(std::optional<Clip> sampling) const override {
    const Clip written = sampling.value_or(clip());
    return sim::write_bvh(motion_->skeleton, written.frames, written.rate, [&](int frame) {
      return cut_->take.pose(frame_shown(cut_->take, frame / written.rate));
    });
  }

  std::vector<MotionStatus> motions() const override {
    return {{body_ ? body_->motion->status(frame_).sheet : sheet_, cut_->original_frame(frame_) / rate_}};
  }
  bool has_body() const override { return body_.has_value(); }
  Body body(const Settings& /*settings*/) const override { return body_ ? body_->body(frame_) : Body{}; }
  std::vector<sim::PosedCharacter> characters(const Settings& /*settings*/) const override {
    if (!body_) return {};
    return {body_->posed("mannequin", frame_)};
  }

  std::vector<std::string> warnings() const override {
    std::vector<std::string> all = motion_->warnings;
    all.insert(all.end(), edits_->warnings().begin(), edits_->warnings().end());
    if (body_) std::ranges::copy(body_->motion->warnings(), std::back_inserter(all));
    if (is_map_idle_) all.emplace_back("map does nothing until show_body is on");
    if (!grip_)
      std::ranges::move(edits_->short_reaches(*motion_, cut_->original_frame(frame_)),
                        std::back_inserter(all));
    return all;
  }

  std::size_t heap_bytes() const override { return sim::bytes_of(freedoms_, world_); }

 private:
  struct Grip {
    int joint;
    glm::vec3 start, facing;
    glm::dvec3 offset;  // that the joint had at the start
    glm::vec3 center;   // where the camera waits meanwhile
  };
  static constexpr glm::vec3 original_shift{-0.9F, 0, 0.6F};

  struct Workspace {
    sim::Pose pose;
    std::vector<glm::dmat4> world;
    std::vector<Trail> trails;
  };

  const std::vector<glm::dmat4>& world_at(double frame) const {
    cut_->take.find_pose(frame, work_->pose);
    sim::forward_kinematics(motion_->skeleton, work_->pose, work_->world);
    return work_->world;
  }

  // The mannequin must play the very cycle that the skeleton does.
  void dress(const sim::Take& edited, sim::RetargetDef def) {
    if (def.loop && edited.frames > 1) def.trim = {sheet_->played.first, sheet_->played.second};
    def.target_name = "the mannequin";
    if (!body_) body_.emplace(sim::mannequin());
    body_->motion = std::make_shared<CharacterMotion>(body_->character, edited, def);
  }

  glm::vec3 center() const {
    const glm::vec3 hips = figure_.on_stage(world_[figure_.hips()]);
    return {hips.x, std::max(0.85F, hips.y - 0.2F), hips.z};
  }

  // Of the joints that end a limb.
  void draw_trails(double frames, render::DrawList& list) const {
    constexpr int points = 30;
    std::vector<Trail>& trails = work_->trails;
    trails.resize(world_.size());
    for (Trail& trail : trails) trail.clear();
    for (int i = points - 1; i >= 0; --i) {
      const std::vector<glm::dmat4>& world = world_at(std::max(frame_ - frames * i / points, 0.0));
      for (std::size_t joint = 0; joint < world.size(); ++joint)
        trails[joint].add(figure_.on_stage(world[joint]), points);
    }
    for (const sim::Joint& joint : motion_->skeleton.joints) {
      if (joint.parent >= 0) trails[joint.parent].clear();
    }
    for (const Trail& trail : trails) trail.draw(render::palette::blue, 2, list);
  }

  std::shared_ptr<const sim::MotionClip> motion_;
  std::shared_ptr<const ClipEdits> edits_;
  std::vector<Handle<double>> freedoms_;  // for each channel
  std::string up_;
  Figure figure_;
  std::shared_ptr<const sim::Cut> cut_;  // of the clip as edited
  std::shared_ptr<const MotionSheet> sheet_;
  std::optional<Actor> body_;
  bool is_map_idle_ = false;
  double rate_ = 120, frame_ = 0;
  std::vector<glm::dmat4> world_;
  std::optional<Grip> grip_;
  sim::Scratch<Workspace> work_;
};

std::optional<std::vector<Assignment>> open_motion(const std::string& path, std::string_view extension) {
  if (extension != ".amc" && extension != ".asf" && extension != ".bvh") return {};
  return {{{"file", path}}};
}

}  // namespace

SceneType mocap_scene() {
  Declaration scene{.name = "mocap",
                    .category = "Bones and skin",
                    .summary = "Plays, retimes and edits ASF/AMC and BVH motion capture",
                    .advice =
                        "Drop an .amc or .bvh file on the window, and press b to see it on a body. Pause and "
                        "drag a hand or a foot, or type a "
                        "warp such as 100:200. Save the result under Export.",
                    .mouse = "drag a hand or a foot to move it over the whole clip"};
  scene.probes = {{"root_height", "", "The y of the hips, in the file's units"}};
  scene.plots = {{"Hips", {"root_height"}}};
  scene.presets = {{"warp", "Slow at first, then catching up", {{"file", ""}, {"warp", "120:220"}}},
                   {"tray", "The left hand held high", {{"file", ""}, {"reach", "left_hand=0,45,0"}}}};
  return make_scene_type<Mocap>(scene, open_motion);
}

}  // namespace kinelab::app
