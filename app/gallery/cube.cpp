#include "app/gallery/soft/soft_scene.hpp"

namespace kinelab::app {

namespace {

class Cube : public SceneOf<Cube, SoftScene> {
 public:
  explicit Cube(const Settings& settings)
      : SceneOf(sim::ShapeDef{sim::cube_shape(settings.integer("resolution"), settings.real("size"))}) {}

  void adjust(const Settings& settings, sim::WorldDef& /*world*/,
              sim::SpringMaterial& material) const override {
    material.shear = settings.on("face_diagonals") ? 1 : 0;
  }

  // The top corner at the front left.
  void press_key(std::string_view /*key*/, Settings& settings) override {
    push(settings, world_.size(body_) - settings.integer("resolution"), {1, 0, 0});
  }

  Framing framing(const Settings& settings) const override {
    const float size = settings.real("size");
    const glm::vec3 middle = center();
    return {.center = {middle.x, std::max(0.5F * size, middle.y - 0.5F * size), middle.z},
            .radius = 1.5F * size};
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    const float radius = 0.04F * settings.real("size");
    const bool is_plain = settings.integer("resolution") == 2;
    draw_body(settings, {.color = render::palette::green, .faceted = true}, 1.3F * radius, list);
    if (!is_plain) return;
    for (std::size_t i = 0; i < world_.size(body_); ++i)
      list.spheres.push_back({world_.position(body_, i), radius, render::palette::cream});
    for (const sim::Spring& spring : world_.springs(body_)) {
      const bool is_edge = spring.rest < 1.1F * settings.real("size");
      if (is_edge)
        list.rods.push_back({world_.position(body_, spring.a), world_.position(body_, spring.b),
                             0.3F * radius, render::palette::cream});
    }
  }
};

}  // namespace

SceneType cube_scene() {
  Declaration scene{.name = "cube",
                    .category = "Springs",
                    .summary = "A cube of springs that slides, wobbles and tips over",
                    .advice =
                        "Press r to push a top corner. Lower the friction and it slides; raise it and it "
                        "tumbles. Without face diagonals it can fold flat."};
  SoftScene::declare(
      scene,
      {.spring = 150, .damper = 0.5, .mass = 1, .drag = 0, .friction = 0.5, .force = 10, .force_steps = 20},
      "Push a top corner along +x");
  scene.integer("resolution", 2, "Particles along an edge; above 2 it is a jelly")
      .slider(2, 12)
      .valid(2, 1e6)
      .on_restart();
  scene.number("size", 0.5, "m", "The length of an edge").slider(0.2, 2).valid(1e-4, 1e4).on_restart();
  scene.group = "Material";
  scene.toggle("face_diagonals", true, "Springs across each face, without which the cube is free to fold");
  scene.group = "View";
  scene.toggle("show_shear", false, "Draw the face diagonals");
  scene.presets = {
      {"jelly",
       "A soft lattice",
       {{"resolution", "7"}, {"spring", "14"}, {"damper", "0.01"}, {"force", "4"}, {"wireframe", "true"}}},
      {"ice", "No friction: the push's momentum stays", {{"friction", "0"}, {"force", "3"}}},
      {"folding",
       "Only edges and long diagonals",
       {{"face_diagonals", "false"}, {"show_structural", "true"}}}};
  return {scene, create_scene<Cube>};
}

}  // namespace kinelab::app
