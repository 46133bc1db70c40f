#include "app/gallery/soft/soft_scene.hpp"

namespace kinelab::app {

namespace {

struct CubeParameters : SoftParameters {
  CubeParameters()
      : SoftParameters({.spring = 150,
                        .damper = 0.5,
                        .mass = 1,
                        .drag = 0,
                        .friction = 0.5,
                        .force = 10,
                        .force_steps = 20}) {
    show_shear = scene.in("View").toggle("show_shear", false, "Draw the face diagonals");
  }

  Integer resolution = scene.integer("resolution", 2, "Particles along an edge; above 2 it is a jelly")
                           .slider(2, 12)
                           .valid(2, 1e6)
                           .on_restart();
  Number size =
      scene.number("size", 0.5, "m", "The length of an edge").slider(0.2, 2).valid(1e-4, 1e4).on_restart();

  Toggle face_diagonals =
      scene.in("Material")
          .toggle("face_diagonals", true, "Springs across each face, without which the cube is free to fold");
};

class Cube : public SceneOf<Cube, SoftScene> {
 public:
  static inline const CubeParameters param;

  explicit Cube(const Settings& settings)
      : SceneOf(param,
                sim::ShapeDef{sim::cube_shape(settings[param.resolution], settings.real(param.size))}) {}

  void adjust(const Settings& settings, sim::WorldDef& /*world*/,
              sim::SpringMaterial& material) const override {
    material.shear = settings[param.face_diagonals] ? 1 : 0;
  }

  // The top corner at the front left.
  void press_key(std::string_view /*key*/, Settings& settings) override {
    push(settings, world_.size(body_) - settings[param.resolution], {1, 0, 0});
  }

  Framing framing(const Settings& settings) const override {
    const float size = settings.real(param.size);
    const glm::vec3 middle = bounds().center();
    return {.center = {middle.x, std::max(0.5F * size, middle.y - 0.5F * size), middle.z},
            .radius = 1.5F * size};
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    const float radius = 0.04F * settings.real(param.size);
    const bool is_plain = settings[param.resolution] == 2;
    draw_body(settings, {.color = render::palette::green, .faceted = true}, 1.3F * radius, list);
    if (!is_plain) return;
    for (std::size_t i = 0; i < world_.size(body_); ++i)
      list.spheres.push_back({world_.position(body_, i), radius, render::palette::cream});
    for (const sim::Spring& spring : world_.springs(body_)) {
      const bool is_edge = spring.rest < 1.1F * settings.real(param.size);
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
  SoftScene::declare(scene, "Push a top corner along +x");
  scene.presets = {
      {"jelly",
       "A soft lattice",
       {{"resolution", "7"}, {"spring", "14"}, {"damper", "0.01"}, {"force", "4"}, {"wireframe", "true"}}},
      {"ice", "No friction: the push's momentum stays", {{"friction", "0"}, {"force", "3"}}},
      {"folding",
       "Only edges and long diagonals",
       {{"face_diagonals", "false"}, {"show_structural", "true"}}}};
  return make_scene_type<Cube>(scene);
}

}  // namespace kinelab::app
