#include <glm/gtc/color_space.hpp>

#include <glm/gtc/matrix_transform.hpp>

#include "app/gallery/script_pictures.hpp"
#include "app/gallery/script_source.hpp"

namespace kinelab::app {

namespace {

struct BonesParameters : ScriptParameters {
  BonesParameters()
      : ScriptParameters({{"tentacles", "FABRIK chains on a moving root"},
                          {"turrets", "The four tracking constraints"},
                          {"orrery", "Parents, rotations and a camera with a parent"},
                          {"bounce", "Keyframes, squash and stretch"}}) {}

  Toggle show_axes = scene.toggle("show_axes", false, "Draw each object's x, y and z in the orbit view");
  Toggle wireframe = scene.toggle("wireframe", false, "Draw the triangles' edges in the orbit view");
};

class BonesScene : public SceneOf<BonesScene>,
                   public Playable,
                   public HasCamera,
                   public HasBody,
                   public HasJoints {
 public:
  static inline const BonesParameters param;

  explicit BonesScene(const Settings& settings) {
    const ScriptSource source = param.source(settings);
    const auto script = std::make_shared<sim::BonesScript>(source.text, source.name);
    std::ranges::copy(source.warnings, std::back_inserter(script->header.warnings));
    script_ = script;
    sim::check_bones(*script_);

    // The orbit starts as the script's camera sees it, with y down the picture, and stands it on the ground.
    frame_ = sim::play_bones(*script_, 0);
    const glm::dmat4 view = glm::inverse(frame_.camera());
    if (std::isfinite(glm::determinant(view))) to_stage_ = glm::mat3(view);
    to_stage_ = glm::scale(glm::mat4(1), {1, frame_.projection[1][1] < 0 ? 1 : -1, 1}) * to_stage_;
    for (int i = 0; i < 16; ++i) {
      for (const auto& triangle :
           sim::play_bones(*script_, std::floor(i / 16.0 * static_cast<double>(script_->header.frames)))
               .triangles) {
        for (const glm::dvec3 corner : triangle.corners)
          bounds_.add(to_stage_ * glm::vec4(glm::clamp(corner, -1e6, 1e6), 1), 1e-3F);
      }
    }
    if (bounds_.empty()) bounds_.add({}, 1);
    to_stage_[3].y -= bounds_.low.y;
  }

  Clip clip() const override { return Clip{static_cast<int>(script_->header.frames), script_->header.fps}; }
  void seek(double time, const Settings& /*settings*/) override {
    frame_ = sim::play_bones(*script_, std::floor(clip().frame_at(time)));
  }

  Framing framing(const Settings& /*settings*/) const override {
    return {.center = bounds_.center() - glm::vec3(0, bounds_.low.y, 0),
            .radius = 0.8F * bounds_.radius(),
            .yaw = 0.5F,
            .pitch = 0.35F};
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    render::Mesh& mesh = draw_bones(frame_, list);
    for (render::Color& color : mesh.geometry.colors) color = glm::convertSRGBToLinear(color);
    mesh.transform = to_stage_;
    mesh.material = {.faceted = true, .wireframe = settings[param.wireframe]};
    list.stage.grid_spacing = std::exp2(std::round(std::log2(bounds_.radius() / 4)));
    if (!settings[param.show_axes]) return;
    const render::Color colors[] = {render::palette::red, render::palette::green, render::palette::blue};
    for (const sim::BonesFrame::Object& object : frame_.objects) {
      const glm::mat4 world = to_stage_ * glm::mat4(object.world);
      for (int axis = 0; axis < 3; ++axis)
        list.lines.push_back({world[3], world[3] + 0.6F * world[axis], colors[axis], 2, true});
    }
  }

  void draw_shot(const Settings& /*settings*/, Shot& shot) const override {
    draw_bones_shot(script_->header, frame_, shot);
  }

  Body body(const Settings& /*settings*/) const override {
    render::DrawList list;
    render::Geometry& geometry = draw_bones(frame_, list).geometry;
    return Body{std::move(geometry.positions), std::move(geometry.triangles)};
  }

  std::vector<JointPosition> joints(const Settings& /*settings*/) const override {
    std::vector<JointPosition> result;
    for (const auto& object : std::span(frame_.objects).subspan(2)) {
      result.push_back({script_->object_names[object.name], std::max(object.parent - 2, -1),
                        sim::position_of(object.world)});
    }
    return result;
  }

  std::vector<std::string> warnings() const override { return script_->header.warnings; }

  std::size_t heap_bytes() const override { return sim::bytes_of(frame_.triangles, frame_.objects); }

 private:
  std::shared_ptr<const sim::BonesScript> script_;
  sim::BonesFrame frame_;
  glm::mat4 to_stage_{1};
  render::Bounds bounds_;
};

}  // namespace

SceneType bones_script_scene() {
  Declaration scene{.name = "bones-script",
                    .category = "Scripts",
                    .summary = "Plays a script of the bones language",
                    .advice =
                        "The script's own camera is on the right. Open a script of yours and edit it: each "
                        "save shows here at once."};
  scene.presets = BonesScene::param.presets;
  return make_scene_type<BonesScene>(scene, [](const std::string& path, std::string_view extension) {
    return open_script(sim::ScriptKind::bones, path, extension);
  });
}

}  // namespace kinelab::app
