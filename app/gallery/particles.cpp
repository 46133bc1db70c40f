#include "app/scene/scene.hpp"
#include "sim/core/parallel.hpp"
#include "sim/particles/particle_system.hpp"

namespace kinelab::app {

namespace {

struct ParticleParameters : Parameters {
  Choice preset = scene.in("Emitter")
                      .choice("preset", "fire", {"fire", "smoke", "fireworks", "snow"},
                              "Sets the defaults of the other parameters")
                      .on_restart();
  Number rate =
      scene.number("rate", 4000, "1/s", "Particles born each second").log_slider(10, 500000).non_negative();
  Number lifespan = scene.number("lifespan", 1.1, "s", "How long each lives").slider(0.1, 6).positive();
  Vector position = scene.vector("position", {0, 0.06, 0}, "m", "Where they start").valid(-1e6, 1e6);
  Vector extent =
      scene.vector("extent", {0.24, 0.04, 0.24}, "m", "Half the size of the region in which they start")
          .valid(0, 1e6);
  Vector velocity = scene.vector("velocity", {0, 0.35, 0}, "m/s", "At birth").valid(-1e6, 1e6);
  Number spread = scene.number("spread", 0.25, "m/s", "How much that varies").slider(0, 4).valid(0, 1e6);
  Integer burst = scene.integer("burst", 1, "How many are born together").log_slider(1, 5000).valid(1, 1e7);

  Number gravity =
      scene.in("Forces").number("gravity", 0, "m/s²", "Downward").slider(0, 12).valid(0, 1e6).keys("5", "6");
  Number lift = scene.number("lift", 3.2, "m/s²", "Buoyancy, upward").slider(0, 12).valid(0, 1e6);
  Number drag = scene.number("drag", 1.6, "1/s", "Air resistance").slider(0, 8).non_negative();
  Number turbulence =
      scene.number("turbulence", 1.3, "m/s²", "The strength of the swirls").slider(0, 6).valid(0, 1e6);
  Number dt = scene.time_step();
  Integer substeps = scene.substeps();

  Number start_size = scene.in("Look")
                          .number("start_size", 0.075, "m", "The radius at birth")
                          .log_slider(0.002, 0.5)
                          .non_negative();
  Number end_size =
      scene.number("end_size", 0.02, "m", "The radius at death").log_slider(0.002, 0.5).non_negative();
  Vector start_color =
      scene.vector("start_color", {1, 0.42, 0.1}, "", "Red, green and blue at birth").valid(0, 1);
  Vector end_color =
      scene.vector("end_color", {0.9, 0.08, 0.02}, "", "Red, green and blue at death").valid(0, 1);
  Number opacity =
      scene.number("opacity", 0.22, "", "At its strongest; each fades in and out").slider(0, 1).valid(0, 1);
  Number glow = scene.number("glow", 1, "", "At 1 particles add light; at 0 they hide what is behind")
                    .slider(0, 1)
                    .valid(0, 1);
  Number variety = scene.number("variety", 0, "", "How much each burst is tinted a colour of its own")
                       .slider(0, 1)
                       .valid(0, 1);

  // The defaults that each value of `preset` gives the other parameters. Those declared are the fire's.
  std::vector<std::pair<AnyHandle, const char*>> preset_defaults[4]{{},
                                                                    {{rate, "450"},
                                                                     {lifespan, "4"},
                                                                     {extent, "0.06,0.02,0.06"},
                                                                     {velocity, "0,0.7,0"},
                                                                     {spread, "0.2"},
                                                                     {lift, "0.5"},
                                                                     {drag, "0.9"},
                                                                     {turbulence, "0.45"},
                                                                     {start_size, "0.05"},
                                                                     {end_size, "0.33"},
                                                                     {start_color, "0.08,0.08,0.1"},
                                                                     {end_color, "0.62,0.63,0.68"},
                                                                     {opacity, "0.16"},
                                                                     {glow, "0"}},
                                                                    {{rate, "4000"},
                                                                     {burst, "1400"},
                                                                     {lifespan, "2"},
                                                                     {position, "0,1.65,0"},
                                                                     {extent, "1.5,0.4,0.7"},
                                                                     {velocity, "0,0.3,0"},
                                                                     {spread, "1.5"},
                                                                     {gravity, "0.5"},
                                                                     {lift, "0"},
                                                                     {drag, "2"},
                                                                     {turbulence, "0"},
                                                                     {start_size, "0.02"},
                                                                     {end_size, "0.009"},
                                                                     {start_color, "1,1,1"},
                                                                     {end_color, "1,0.8,0.6"},
                                                                     {opacity, "1"},
                                                                     {variety, "1"}},
                                                                    {{rate, "3500"},
                                                                     {lifespan, "4.5"},
                                                                     {position, "0,2.9,0"},
                                                                     {extent, "4,0.2,3"},
                                                                     {velocity, "0.1,-0.8,0"},
                                                                     {spread, "0.3"},
                                                                     {gravity, "1.2"},
                                                                     {lift, "0"},
                                                                     {drag, "1.8"},
                                                                     {turbulence, "0.5"},
                                                                     {start_size, "0.014"},
                                                                     {end_size, "0.014"},
                                                                     {start_color, "1,1,1"},
                                                                     {end_color, "0.9,0.95,1"},
                                                                     {opacity, "1"},
                                                                     {glow, "0"}}};
};

class Particles : public SceneOf<Particles>, public TakesKeys, public Draggable, public HasBody {
 public:
  static inline const ParticleParameters param;

  explicit Particles(const Settings& settings)
      : system_(settings.seed()), preset_(settings.index(param.preset)) {}

  void refine(Declaration& declaration) override {
    for (const auto& [handle, value] : param.preset_defaults[preset_])
      declaration[handle].initial = declaration[handle].parse(value);
  }

  void configure(const Settings& settings) override {
    emitter_ = {
        settings[param.rate],          settings[param.burst],
        settings[param.position],      settings[param.extent],
        settings[param.velocity],      settings.real(param.spread),
        settings.real(param.lifespan), {0, settings.real(param.lift) - settings.real(param.gravity), 0},
        settings.real(param.drag),     settings.real(param.turbulence)};
    sim::ParticleSystem::check(emitter_);
  }

  void step(const Settings& settings) override {
    const int substeps = std::max(settings[param.substeps], 1);
    for (int i = 0; i < substeps; ++i)
      system_.step(emitter_, settings.real(param.dt) / static_cast<float>(substeps));
  }

  void press_key(std::string_view /*key*/, Settings& /*settings*/) override {
    sim::Emitter puff = emitter_;
    puff.spread += 1.5F;
    system_.emit(puff, 1000);
  }

  bool grab(const Pointer& pointer, Settings& /*settings*/) override {
    return pointer.pick({&emitter_.position, 1}, 0.25F).has_value();
  }
  void drag(const Pointer& pointer, Settings& settings) override {
    const glm::vec3 at = glm::round(1000.0F * pointer.on_plane(emitter_.position, {0, 0, 1}));
    settings.set(param.position, {at.x / 1000.0, std::max(at.y / 1000.0, 0.0), at.z / 1000.0});
  }

  Framing framing(const Settings& /*settings*/) const override {
    const bool is_fire = preset_ == 0;
    return {.center = {0, is_fire ? 0.7F : 1.25F, 0},
            .radius = is_fire ? 0.9F : 1.45F,
            .yaw = 0.3F,
            .pitch = 0.12F};
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    using namespace render::palette;
    list.stage.backdrop =
        settings[param.preset] == "smoke" ? render::Backdrop::studio : render::Backdrop::night;
    const render::Color hues[] = {red, orange, green, teal, blue, violet, red};
    const glm::vec3 start_color = settings[param.start_color];
    const glm::vec3 end_color = settings[param.end_color];
    const glm::vec2 sizes(settings.real(param.start_size), settings.real(param.end_size));
    const float opacity = settings.real(param.opacity);
    const float cover = 1 - settings.real(param.glow);
    const float variety = settings.real(param.variety);
    list.sprites.resize(system_.size());
    sim::parallel_chunks(system_.size(), 16384, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const float life = std::min(system_.age(i) / emitter_.lifespan, 1.0F);
        glm::vec3 color = glm::mix(start_color, end_color, life);
        if (variety > 0)
          color *= glm::mix(glm::vec3(1), glm::sqrt(glm::vec3(render::color_at(hues, system_.family(i)))),
                            variety * std::min(8 * life, 1.0F));
        const float strength = opacity * std::min(20 * life, 1.0F) * (1 - life * life * life);
        list.sprites[i] = {system_.position(i), glm::mix(sizes.x, sizes.y, life),
                           255 * strength * glm::vec4(color, cover) + 0.5F};
      }
    });
  }

  void measure(const Settings& /*settings*/, Readings& readings) const override {
    readings.set("count", static_cast<double>(system_.size()));
  }

  Body body(const Settings& /*settings*/) const override {
    Body points;
    for (std::size_t i = 0; i < system_.size(); ++i) points.vertices.push_back(system_.position(i));
    return points;
  }

  std::optional<std::vector<glm::vec3>> velocities(const Settings& /*settings*/,
                                                   std::size_t /*piece*/) const override {
    std::vector<glm::vec3> result(system_.size());
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = system_.velocity(i);
    return result;
  }

  std::size_t heap_bytes() const override { return system_.heap_bytes(); }

 private:
  sim::ParticleSystem system_;
  sim::Emitter emitter_;
  int preset_;
};

}  // namespace

SceneType particles_scene() {
  Declaration scene{.name = "particles",
                    .category = "Particles and fluid",
                    .summary = "Fire, smoke, fireworks and snow from one emitter",
                    .advice =
                        "All four presets are the same emitter with other numbers. Drag the fire about, or "
                        "turn its turbulence off.",
                    .mouse = "drag the emitter"};
  scene.keys = {{"r", "Puff out a thousand more"}};
  scene.probes = {{"count", "", "Particles alive"}};
  scene.presets = {{"smoke", "A rising plume", {{"preset", "smoke"}}},
                   {"fireworks", "Bursts of colour", {{"preset", "fireworks"}}},
                   {"snow", "Drifting flakes", {{"preset", "snow"}}},
                   {"million",
                    "A million sparks",
                    {{"rate", "500000"},
                     {"lifespan", "2"},
                     {"lift", "1.3"},
                     {"start_size", "0.002"},
                     {"end_size", "0.002"}}}};
  return make_scene_type<Particles>(scene);
}

}  // namespace kinelab::app
