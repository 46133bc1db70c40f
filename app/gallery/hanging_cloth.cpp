#include "app/gallery/soft/soft_scene.hpp"

namespace kinelab::app {

namespace {

float height_of_pins(const Settings& settings) {
  return 1.3F * settings.real("depth") + 0.15F * settings.real("width");
}

class HangingCloth : public SceneOf<HangingCloth, SoftScene> {
 public:
  explicit HangingCloth(const Settings& settings)
      : SceneOf(level_sheet(settings, height_of_pins(settings))), columns_(settings.number("columns")) {}

  void refine(Declaration& declaration) const override {
    declaration["pinned"].initial = std::vector<double>{0, columns_ - 1};
  }

  void adjust(const Settings& settings, sim::WorldDef& world, sim::SpringMaterial& material) const override {
    material.structural = settings.real("structural");
    world.wind = {0, 0, settings.real("wind")};
    world.gusts = 1;
    world.ground = settings.on("ground");
  }

  void press_key(std::string_view /*key*/, Settings& settings) override {
    push(settings, middle_of_sheet(settings), {0, 0, 1});
  }

  Framing framing(const Settings& settings) const override {
    const float depth = settings.real("depth");
    return {.center = {0, height_of_pins(settings) - 0.6F * depth, -depth / 2},
            .radius = 0.85F * std::max(depth, settings.real("width")),
            .yaw = 0.75F,
            .pitch = 0.2F};
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    draw_body(settings, fabric(render::palette::teal), 0.016F, list);
    list.stage.ground = settings.on("ground");
  }

 private:
  double columns_;
};

}  // namespace

SceneType hanging_cloth_scene() {
  Declaration scene{.name = "hanging-cloth",
                    .summary = "A sheet hung by two corners, with three kinds of spring and wind",
                    .advice =
                        "Turn up the wind. Show each kind of spring under View, and set its scale to 0 to "
                        "see what it was for."};
  SoftScene::declare(scene,
                     {.spring = 2500,
                      .damper = 0.05,
                      .mass = 0.2,
                      .drag = 1.2,
                      .friction = 0.4,
                      .force = 1.5,
                      .force_steps = 15},
                     "Poke the middle along +z");
  scene["pinned"].initial = std::vector<double>{0, 50};
  scene["pinned"].help += "; by default both ends of the first row";
  scene.toggle("ground", true, "Whether there is a ground to land on");
  scene.group = "Material";
  scene.number("wind", 0, "m/s", "The mean speed of gusts along +z").slider(0, 10).valid(-1000, 1000);
  scene.number("structural", 1, "", "Scales the constants of the springs between neighbours; 0 removes them")
      .slider(0, 1)
      .non_negative();
  SoftScene::declare_sheet(
      scene, {.columns = 51, .rows = 51, .width = 1, .depth = 1, .shear = 0.002, .bend = 0.002});
  scene.presets = {{"breeze", "Washing on a line", {{"wind", "2.5"}, {"drag", "0.3"}}},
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
                    {{"spring", "80"}, {"damper", "0.01"}, {"shear", "0.3"}, {"show_strain", "true"}}}};
  return {scene, create_scene<HangingCloth>};
}

}  // namespace kinelab::app
