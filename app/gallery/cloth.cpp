#include "app/gallery/soft/cloth_scene.hpp"

namespace kinelab::app {

namespace {

struct ClothParameters : SheetParameters {
  ClothParameters()
      : SheetParameters({.spring = 40,
                         .damper = 0.008,
                         .mass = 0.2,
                         .drag = 1.5,
                         .friction = 0.3,
                         .force = 0.95,
                         .force_steps = 30,
                         .may_sleep = true,
                         .offers_fabric = true},
                        {.columns = 65, .rows = 65, .width = 1, .depth = 1, .shear = 0.02, .bend = 1}) {}
};

class Cloth : public SceneOf<Cloth, ClothScene> {
 public:
  static inline const ClothParameters param;

  explicit Cloth(const Settings& settings) : SceneOf(param, settings, param.level_sheet(settings, 0)) {}

  void press_key(std::string_view /*key*/, Settings& settings) override {
    push(settings, param.middle(settings), {0, 1, 0});
  }

  Framing framing(const Settings& settings) const override {
    const float size = std::max(settings.real(param.width), settings.real(param.depth));
    return {.center = {0, 0.02F * size, 0}, .radius = 0.56F * size, .pitch = 0.45F};
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    draw_body(settings, gingham(render::palette::red), 0.012F, list);
  }
};

}  // namespace

SceneType cloth_scene() {
  Declaration scene{.name = "cloth",
                    .category = "Cloth",
                    .summary = "A sheet on the ground, to pull up and let fall in folds",
                    .advice =
                        "Press r to pull the middle up, or drag any point. Change the spring with 1 and 2 "
                        "while it falls, or choose a real fabric."};
  SoftScene::declare(scene, "Pull the centre particle straight up");
  scene.presets = {
      {"silk",
       "Light springs, with fine folds",
       {{"mass", "0.08"}, {"shear", "0.005"}, {"bend", "0.05"}, {"force", "0.36"}}},
      {"paper",
       "It cannot shear, so it creases and stays standing",
       {{"shear", "1"}, {"bend", "0"}, {"friction", "0.7"}, {"force", "1.1"}}},
      {"rubber",
       "Soft springs that stretch far",
       {{"spring", "8"}, {"damper", "0.005"}, {"shear", "0.3"}, {"bend", "0.3"}, {"friction", "0.5"}}},
      {"moon",
       "A sixth of the gravity",
       {{"gravity", "1.62"},
        {"spring", "10"},
        {"damper", "0.004"},
        {"drag", "0.6"},
        {"force", "0.17"},
        {"force_steps", "75"}}}};
  return make_scene_type<Cloth>(scene);
}

}  // namespace kinelab::app
