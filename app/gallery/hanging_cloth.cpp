#include "app/gallery/soft/cloth_scene.hpp"

namespace kinelab::app {

namespace {

struct HangingClothParameters : SheetParameters {
  HangingClothParameters()
      : SheetParameters({.spring = 2500,
                         .damper = 0.05,
                         .mass = 0.2,
                         .drag = 1.2,
                         .friction = 0.4,
                         .force = 1.5,
                         .force_steps = 15,
                         .offers_fabric = true},
                        {.columns = 51, .rows = 51, .width = 1, .depth = 1, .shear = 0.002, .bend = 0.002}) {
    scene[pinned].initial = std::vector<double>{0, 50};
    scene[pinned].help += "; by default both ends of the first row";
  }

  Toggle ground = scene.toggle("ground", true, "Whether there is a ground to land on");

  Number wind = scene.in("Material")
                    .number("wind", 0, "m/s", "The mean speed of gusts along +z")
                    .slider(0, 10)
                    .valid(-1000, 1000);
  Number structural = scene
                          .number("structural", 1, "",
                                  "Scales the constants of the springs between neighbours; 0 removes them")
                          .slider(0, 1)
                          .non_negative();
  Toggle tethers = scene.toggle(
      "tethers", false,
      "Let no particle get further from a pin than it starts, so that soft springs stretch little");
};

class HangingCloth : public SceneOf<HangingCloth, ClothScene> {
 public:
  static inline const HangingClothParameters param;

  explicit HangingCloth(const Settings& settings)
      : SceneOf(param, settings, param.level_sheet(settings, height_of_pins(settings))),
        columns_(settings[param.columns]) {}

  void refine(Declaration& declaration) override {
    ClothScene::refine(declaration);
    declaration[param.pinned].initial = std::vector<double>{0, columns_ - 1};
  }

  void adjust(const Settings& settings, sim::WorldDef& world, sim::SpringMaterial& material) const override {
    material.structural = settings.real(param.structural);
    material.tethers = settings[param.tethers];
    world.wind = {0, 0, settings.real(param.wind)};
    world.gusts = 1;
    world.ground = settings[param.ground];
  }

  void press_key(std::string_view /*key*/, Settings& settings) override {
    push(settings, param.middle(settings), {0, 0, 1});
  }

  Framing framing(const Settings& settings) const override {
    const float depth = settings.real(param.depth);
    return {.center = {0, height_of_pins(settings) - 0.55F * depth, -depth / 2},
            .radius = 0.91F * std::max(depth, settings.real(param.width)),
            .yaw = 0.75F,
            .pitch = 0.2F,
            .has_floor = settings[param.ground]};
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    draw_body(settings, gingham(render::palette::teal), 0.016F, list);
    list.stage.ground = settings[param.ground];
  }

 private:
  static float height_of_pins(const Settings& settings) {
    return 1.3F * settings.real(param.depth) + 0.15F * settings.real(param.width);
  }

  double columns_;
};

}  // namespace

SceneType hanging_cloth_scene() {
  Declaration scene{.name = "hanging-cloth",
                    .category = "Cloth",
                    .summary = "A sheet hung by two corners, with three kinds of spring and wind",
                    .advice =
                        "Turn up the wind. Show each kind of spring under View, and set its scale to 0 to "
                        "see what it was for."};
  SoftScene::declare(scene, "Poke the middle along +z");
  scene.presets = {
      {"breeze", "Washing on a line", {{"wind", "2.5"}, {"drag", "0.3"}}},
      {"springs",
       "A coarse sheet with every spring drawn",
       {{"columns", "11"},
        {"rows", "11"},
        {"spring", "100"},
        {"shear", "0.1"},
        {"bend", "0.05"},
        {"show_structural", "true"},
        {"show_shear", "true"},
        {"show_bend", "true"}}},
      {"stretchy",
       "Soft springs, coloured by strain",
       {{"spring", "80"}, {"damper", "0.01"}, {"shear", "0.3"}, {"show_strain", "true"}}},
      {"jersey", "A real knit, coloured by strain", {{"fabric", "jersey"}, {"show_strain", "true"}}}};
  return make_scene_type<HangingCloth>(scene);
}

}  // namespace kinelab::app
