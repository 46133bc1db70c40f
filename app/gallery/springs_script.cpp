#include "app/gallery/script_pictures.hpp"
#include "app/gallery/script_source.hpp"

namespace kinelab::app {

namespace {

struct SpringsParameters : ScriptParameters {
  SpringsParameters()
      : ScriptParameters({{"jelly", "A tetrahedron of springs tumbles over anchors"},
                          {"break", "A heavy ball breaks a rack"},
                          {"net", "A springy sheet, a bulb and a moving anchor"}}) {}

  Toggle show_springs = scene.toggle("show_springs", true, "Draw the springs in the orbit view");
};

class SpringsScene : public SceneOf<SpringsScene>, public Playable, public HasCamera, public HasBody {
 public:
  static inline const SpringsParameters param;

  explicit SpringsScene(const Settings& settings) {
    const ScriptSource source = param.source(settings);
    const auto script = std::make_shared<sim::SpringsScript>(source.text, source.name);
    std::ranges::copy(source.warnings, std::back_inserter(script->header.warnings));
    script_ = script;
    scene_ = std::make_shared<sim::RayScene>(source.text, source.name, *script_);
    world_ = script_->start;
    for (const auto* balls : {&world_.balls, &world_.anchors}) {
      for (const auto& ball : *balls)
        bounds_.add(glm::clamp(ball.position, -1e9, 1e9), static_cast<float>(ball.radius) + 1e-3F);
    }
    if (bounds_.empty()) bounds_.add(scene_->eye + scene_->forward, 1);
  }

  Clip clip() const override { return Clip{static_cast<int>(script_->header.frames), script_->header.fps}; }

  // An earlier frame is reached by starting again.
  void seek(double time, const Settings& /*settings*/) override {
    const auto wanted = static_cast<std::int64_t>(clip().frame_at(time));
    if (wanted < frame_) {
      world_ = script_->start;
      frame_ = 0;
    }
    for (; frame_ < wanted; ++frame_) script_->advance(world_);
  }

  // About the point on the script's line of sight that is level with the balls.
  Framing framing(const Settings& /*settings*/) const override {
    const glm::vec3 forward = glm::normalize(scene_->forward);
    const float distance = std::max(glm::dot(bounds_.center() - scene_->eye, forward), bounds_.radius());
    return {.center = scene_->eye + distance * forward,
            .radius = 0.75F * distance / glm::length(scene_->forward),
            .yaw = std::atan2(-forward.x, -forward.z) + 0.7F,
            .pitch = 0.4F,
            .has_floor = false};
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    draw_springs(*scene_, world_, list);
    if (!settings[param.show_springs]) return;
    for (const auto& link : world_.links)
      list.lines.push_back(
          {world_.balls[link.a].position, world_.balls[link.b].position, render::palette::cream});
  }

  void draw_shot(const Settings& /*settings*/, Shot& shot) const override {
    draw_springs_shot(script_->header, *scene_, world_, shot);
  }

  void measure(const Settings& /*settings*/, Readings& readings) const override {
    double energy = 0;
    for (const auto& ball : world_.balls) energy += ball.mass * glm::dot(ball.velocity, ball.velocity) / 2;
    readings.set("kinetic_energy", energy);
  }

  Body body(const Settings& /*settings*/) const override {
    Body result;
    for (const auto& ball : world_.balls) result.vertices.emplace_back(ball.position);
    for (const auto& link : world_.links) result.lines.emplace_back(link.a, link.b);
    return result;
  }

  std::optional<std::vector<glm::vec3>> velocities(const Settings& /*settings*/,
                                                   std::size_t /*piece*/) const override {
    std::vector<glm::vec3> result;
    for (const auto& ball : world_.balls) result.emplace_back(ball.velocity);
    return result;
  }

  std::vector<std::string> warnings() const override { return script_->header.warnings; }

  std::size_t heap_bytes() const override {
    return sim::bytes_of(world_.balls, world_.anchors, world_.walls, world_.links);
  }

 private:
  std::shared_ptr<const sim::SpringsScript> script_;
  std::shared_ptr<const sim::RayScene> scene_;
  sim::BallWorld world_;
  std::int64_t frame_ = 0;
  render::Bounds bounds_;
};

}  // namespace

SceneType springs_script_scene() {
  Declaration scene{.name = "springs-script",
                    .category = "Scripts",
                    .summary = "Plays a script of the springs language",
                    .advice =
                        "The script's own camera is on the right. Open a script of yours and edit it: each "
                        "save shows here at once."};
  scene.presets = SpringsScene::param.presets;
  scene.probes = {{"kinetic_energy", "", "Of the balls, in the script's units"}};
  return make_scene_type<SpringsScene>(scene, [](const std::string& path, std::string_view extension) {
    return open_script(sim::ScriptKind::springs, path, extension);
  });
}

}  // namespace kinelab::app
