#include <numbers>

#include "app/gallery/soft/soft_scene.hpp"

namespace kinelab::app {

namespace {

constexpr float height = 0.55F;  // m

struct TrampolineParameters : SheetParameters {
  TrampolineParameters()
      : SheetParameters(
            {.spring = 4000,
             .damper = 0.02,
             .mass = 0.3,
             .drag = 1.5,
             .friction = 0.4,
             .force = 14,
             .force_steps = 12},
            {.columns = 51, .rows = 51, .width = 1.2, .depth = 1.2, .shear = 0.01, .bend = 0.002}) {
    scene[pinned].initial = std::vector<double>{0, 50, 2550, 2600};
    scene[pinned].help += "; by default the four corners";
  }

  Toggle ground = scene.toggle("ground", true, "Whether there is a ground to land on");

  Integer balls = scene.in("Balls").integer("balls", 3, "How many").slider(0, 12).valid(0, 200).on_restart();
  Number ball_mass =
      scene.number("ball_mass", 0.2, "kg", "Of each").log_slider(0.02, 3).valid(1e-9, 1e9).on_restart();
  Number ball_radius =
      scene.number("ball_radius", 0.08, "m", "Of each").slider(0.03, 0.2).valid(1e-3, 100).on_restart();
  Number ball_speed = scene.number("ball_speed", 0, "m/s", "Downward, at the start")
                          .slider(0, 30)
                          .valid(-1000, 1000)
                          .on_restart();
};

class Trampoline : public SceneOf<Trampoline, SoftScene> {
 public:
  static inline const TrampolineParameters param;

  explicit Trampoline(const Settings& settings) : SceneOf(param, param.level_sheet(settings, height)) {
    const double columns = settings[param.columns];
    const auto count = static_cast<double>(world_.size(body_));
    corners_ = {0, columns - 1, count - columns, count - 1};
    const float radius = settings.real(param.ball_radius);
    for (int i = 0; i < settings[param.balls]; ++i) {
      const float turn = 2.4F * static_cast<float>(i);  // the golden angle, so that none lands on the last
      const float out = i == 0 ? 0 : 0.13F * std::min(settings.real(param.width), settings.real(param.depth));
      const glm::vec3 position(out * std::cos(turn),
                               height + 0.3F + radius * (1 + 3.0F * static_cast<float>(i)),
                               out * std::sin(turn));
      balls_.push_back(world_.add(sim::BallDef{.position = position,
                                               .velocity = {0, -settings.real(param.ball_speed), 0},
                                               .radius = radius,
                                               .mass = settings.real(param.ball_mass),
                                               .elasticity = 0.6F,
                                               .drag = 0}));
    }
  }

  void refine(Declaration& declaration) override { declaration[param.pinned].initial = corners_; }

  void adjust(const Settings& settings, sim::WorldDef& world,
              sim::SpringMaterial& /*material*/) const override {
    world.ground = settings[param.ground];
  }

  void press_key(std::string_view /*key*/, Settings& settings) override {
    push(settings, param.middle(settings), {0, 1, 0});
  }

  Framing framing(const Settings& settings) const override {
    const float top =
        balls_.empty() ? 0 : world_.shape(balls_.back()).positions[0].y + world_.radius(balls_.back());
    const float width = std::max({settings.real(param.width), settings.real(param.depth), 1.0F});
    return {.center = {0, std::max(0.87F * height, 0.47F * top), 0},
            .radius = std::max(0.87F * width, 0.5F * top + 0.36F * width),
            .pitch = 0.35F,
            .has_floor = settings[param.ground]};
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    using namespace render::palette;
    draw_body(settings, gingham(blue), 0.025F, list);
    list.stage.ground = settings[param.ground];
    for (const double corner : corners_) {
      const glm::vec3 top = world_.shape(body_).positions[static_cast<std::size_t>(corner)];
      list.rods.push_back({{top.x, 0, top.z}, top, 0.016F, grey});
    }
    const render::Color colors[] = {red, orange, green, violet};
    for (std::size_t i = 0; const sim::BodyId ball : balls_)
      list.spheres.push_back({world_.position(ball), world_.radius(ball), colors[i++ % 4]});
  }

  void measure(const Settings& settings, Readings& readings) const override {
    SoftScene::measure(settings, readings);
    readings.set("momentum_y", world_.measure().momentum.y);
    readings.set("ball_height", balls_.empty() ? 0 : world_.position(balls_[0]).y);
  }

  std::size_t heap_bytes() const override {
    return SoftScene::heap_bytes() + sim::bytes_of(corners_, balls_);
  }

 private:
  std::vector<double> corners_;
  std::vector<sim::BodyId> balls_;
};

}  // namespace

SceneType trampoline_scene() {
  Declaration scene{.name = "trampoline",
                    .category = "Cloth",
                    .summary = "Balls bounce on a sheet pinned at its corners",
                    .advice =
                        "Press r to toss the balls again. Make them heavier, or fire them down: even a fast "
                        "one does not pass through."};
  SoftScene::declare(scene, "Push the middle up");
  scene.probes.push_back({"momentum_y", "kg·m/s", "Upward, of the cloth and the balls together"});
  scene.probes.push_back({"ball_height", "m", "Of the first ball's centre"});
  scene.presets = {
      {"bowling", "One heavy ball", {{"balls", "1"}, {"ball_mass", "2"}, {"ball_radius", "0.13"}}},
      {"bullet",
       "A small ball at 25 m/s",
       {{"balls", "1"}, {"ball_mass", "0.03"}, {"ball_radius", "0.035"}, {"ball_speed", "25"}}},
      {"crowd", "Ten light balls", {{"balls", "10"}, {"ball_mass", "0.08"}, {"ball_radius", "0.06"}}}};
  return make_scene_type<Trampoline>(scene);
}

}  // namespace kinelab::app
