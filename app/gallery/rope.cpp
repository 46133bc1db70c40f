#include "app/gallery/soft/soft_scene.hpp"
#include "sim/core/error.hpp"

namespace kinelab::app {

namespace {

struct RopeParameters : SoftParameters {
  RopeParameters()
      : SoftParameters({.spring = 1000,
                        .damper = 0.1,
                        .mass = 0.2,
                        .drag = 0.6,
                        .friction = 0,
                        .force = 2,
                        .force_steps = 15}) {
    scene[pinned].initial = std::vector<double>{0};
    scene[friction].help = "Has no effect here: the rope touches nothing";
  }

  Integer nodes = scene.integer("nodes", 24, "Particles").slider(2, 200).valid(2, 1e9).on_restart();
  Vector start =
      scene.vector("start", {0, 1.3, 0}, "m", "Where the first node is").valid(-1e6, 1e6).on_restart();
  Vector end = scene.vector("end", {1, 1.3, 0}, "m", "The point that the rope is laid toward")
                   .valid(-1e6, 1e6)
                   .on_restart();
  Number length = scene.number("length", 0, "m", "At rest; 0 takes the distance from start to end")
                      .slider(0, 3)
                      .valid(0, 1e6)
                      .on_restart();
};

class Rope : public SceneOf<Rope, SoftScene> {
 public:
  static inline const RopeParameters param;

  explicit Rope(const Settings& settings)
      : SceneOf(param, sim::ShapeDef{sim::rope_shape(settings[param.nodes], settings[param.start],
                                                     far_end(settings))}) {}

  void adjust(const Settings& /*settings*/, sim::WorldDef& world,
              sim::SpringMaterial& /*material*/) const override {
    world.ground = false;
  }

  void press_key(std::string_view /*key*/, Settings& settings) override {
    push(settings, world_.size(body_) / 2, {0, 1, 0});
  }

  // Whatever is pinned, the rope stays within its length of it.
  Framing framing(const Settings& settings) const override {
    const bool hangs_by_start = settings[param.pinned].size() == 1 && settings[param.pinned][0] == 0;
    const glm::vec3 top =
        hangs_by_start ? settings[param.start] : (settings[param.start] + far_end(settings)) / 2.0;
    return {.center = top - glm::vec3(0, (hangs_by_start ? 0.5F : 0.2F) * length(), 0),
            .radius = (hangs_by_start ? 0.75F : 0.5F) * length(),
            .yaw = 0.15F,
            .pitch = 0.12F,
            .aspect = 1.5F,
            .has_floor = has_floor(settings)};
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    using namespace render::palette;
    const float radius = 0.008F * length();
    const bool shows_strain = settings[param.show_strain];
    for (const sim::Spring& spring : world_.springs(body_)) {
      const render::Color color =
          shows_strain ? glm::mix(cream, red, std::min(20 * std::abs(world_.strain(body_, spring)), 1.0F))
                       : orange;
      list.rods.push_back(
          {world_.position(body_, spring.a), world_.position(body_, spring.b), radius, color});
      list.spheres.push_back({world_.position(body_, spring.b), (world_.size(body_) > 60 ? 1 : 1.6F) * radius,
                              world_.size(body_) > 60 ? color : red});
    }
    draw_body(settings, {}, 2.5F * radius, list);
    list.stage.ground = has_floor(settings);
  }

 private:
  static glm::dvec3 far_end(const Settings& settings) {
    const glm::dvec3 span = settings[param.end] - settings[param.start];
    if (glm::length(span) < 1e-6) throw sim::InputError("start and end must be different points");
    const double length = settings[param.length];
    return settings[param.start] + (length > 0 ? length * glm::normalize(span) : span);
  }

  bool has_floor(const Settings& settings) const { return settings[param.start].y > length(); }

  float length() const {
    return glm::distance(world_.shape(body_).positions.front(), world_.shape(body_).positions.back());
  }
};

}  // namespace

SceneType rope_scene() {
  Declaration scene{.name = "rope",
                    .category = "Springs",
                    .summary = "A chain of springs, the plainest test of an integrator",
                    .advice =
                        "Switch the integrator while it swings: explicit Euler explodes, and implicit Euler "
                        "goes dead. Right-click a node to pin it."};
  SoftScene::declare(scene, "Push the middle node up");
  scene.presets = {
      {"bridge", "Pinned at both ends", {{"pinned", "0,23"}, {"spring", "60"}}},
      {"explode",
       "Explicit Euler, undamped",
       {{"integrator", "explicit-euler"}, {"damper", "0"}, {"spring", "150"}, {"substeps", "200"}}},
      {"dead",
       "Implicit Euler at one step a frame",
       {{"integrator", "implicit-euler"}, {"damper", "0"}, {"drag", "0"}}}};
  return make_scene_type<Rope>(scene);
}

}  // namespace kinelab::app
