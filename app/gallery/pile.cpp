#include "app/gallery/soft/cloth_scene.hpp"
#include "sim/core/random.hpp"

namespace kinelab::app {

namespace {

struct PileParameters : SheetParameters {
  PileParameters()
      : SheetParameters({.spring = 300,
                         .damper = 0.05,
                         .mass = 0.25,
                         .drag = 7,
                         .friction = 0.6,
                         .force = 2,
                         .force_steps = 40,
                         .may_sleep = true,
                         .offers_fabric = true},
                        {.columns = 23, .rows = 111, .width = 0.5, .depth = 2.5, .shear = 0.2, .bend = 0.2}) {
    scene[depth].help = "The strip's height";
  }
};

class Pile : public SceneOf<Pile, ClothScene> {
 public:
  static inline const PileParameters param;

  explicit Pile(const Settings& settings)
      : SceneOf(param, settings, sim::ShapeDef{upright_strip(settings)}) {}

  void press_key(std::string_view /*key*/, Settings& settings) override {
    push(settings, settings[param.columns] / 2, {0, 1, 0});
  }

  void step(const Settings& settings) override {
    ClothScene::step(settings);
    top_ = std::min(top_, bounds().high.y);
  }

  // It closes in as the strip falls. It does not draw back again, which would move a hand that lifts the
  // pile.
  Framing framing(const Settings& settings) const override {
    return {.center = {0, std::max(0.15F, 0.47F * top_), 0},
            .radius = std::max(
                {0.45F, 0.8F * settings.real(param.width), 0.5F * top_ + 0.45F * settings.real(param.width)}),
            .yaw = 1.0F,
            .pitch = 0.35F};
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    draw_body(settings,
              cloth_material(render::palette::violet, render::Pattern::woven, render::palette::orange),
              0.012F, list);
  }

 private:
  // A strip that was exactly upright would have no side to buckle to, so this one is bent into a gentle wave.
  static sim::Shape upright_strip(const Settings& settings) {
    const int columns = settings[param.columns];
    const float height = settings.real(param.depth);
    const float row_spacing = height / static_cast<float>(settings[param.rows] - 1);
    sim::Shape shape = sim::sheet_shape(columns, settings[param.rows], {0, height / 2 + 0.03F, 0},
                                        {settings.real(param.width), 0, 0}, {0, -height, 0});
    const auto phase = static_cast<float>(sim::Random(settings.seed()).uniform(0, 6.28));
    for (std::size_t i = columns; i < shape.positions.size(); ++i) {
      glm::vec3& position = shape.positions[i];
      const float lean = 0.22F * std::cos(11 * position.y + 0.5F * position.x + phase);
      position = shape.positions[i - columns] + row_spacing * glm::vec3(0, -std::cos(lean), std::sin(lean));
    }
    return shape;
  }

  float top_ = bounds().high.y;  // m, the least height that the strip has had
};

}  // namespace

SceneType pile_scene() {
  Declaration scene{.name = "pile",
                    .category = "Cloth",
                    .summary = "A long strip falls and stacks in folds",
                    .advice =
                        "This is the hard case for self-collision. Drag a fold out of the heap, or switch "
                        "self_collision off under Solver to see what it does."};
  SoftScene::declare(scene, "Lift the top end");
  scene.presets = {{"limp", "Small, crumpled folds", {{"shear", "0.005"}, {"bend", "0.002"}}},
                   {"fast", "Falls with little air resistance", {{"drag", "1.5"}}},
                   {"ghost", "Passes through itself", {{"self_collision", "false"}}}};
  return make_scene_type<Pile>(scene);
}

}  // namespace kinelab::app
