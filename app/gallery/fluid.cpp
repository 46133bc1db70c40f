#include <utility>

#include "app/gallery/fluid_views.hpp"
#include "app/gallery/script_source.hpp"
#include "sim/io/input_file.hpp"
#include "sim/script/fluid_script.hpp"

namespace kinelab::app {

namespace {

struct FluidParameters : Parameters {
  Number heat = scene.in("Fluid")
                    .number("heat", 1, "", "How fast the bottom row nears 1 and the top row -1, each step")
                    .slider(0, 1);
  Number buoyancy = scene
                        .number("buoyancy", 0.06, "",
                                "The upward acceleration at a temperature of 1, in cells a step squared")
                        .log_slider(0, 4)
                        .keys("5", "6");
  Number diffuse =
      scene.number("diffuse", 0.06, "", "The variance of the temperature's blur each step, in cells squared")
          .log_slider(0, 4)
          .valid(0, sim::Fluid::widest_blur)
          .keys("1", "2");
  Number viscosity = scene.number("viscosity", 0.04, "", "The same for the velocity")
                         .log_slider(0, 4)
                         .valid(0, sim::Fluid::widest_blur)
                         .keys("3", "4");
  Toggle maccormack = scene.toggle("maccormack", true, "Advect to second order, which blurs far less");
  Toggle vorticity_confinement =
      scene.toggle("vorticity_confinement", false, "Spin up the eddies that advection has blurred");
  Number swirl = scene.number("swirl", 0.06, "", "How strongly").slider(0, 0.3).non_negative();
  Toggle confine =
      scene.toggle("confine", false, "Keep the kinetic energy through the projection and the advection");
  Toggle tconfine =
      scene.toggle("tconfine", false, "Keep the temperature's mean and variance through the advection");

  Choice view = scene.in("View and mouse")
                    .choice("view", "temperature", {"temperature", "velocity", "vorticity", "pressure"},
                            "What the colours show")
                    .keys("v");
  Choice tool =
      scene.choice("tool", "stir", {"stir", "heat", "cool", "wall", "erase"}, "What dragging does").keys("t");
  Number brush = scene.number("brush", 0.06, "", "The tool's radius, as a share of the height")
                     .slider(0.01, 0.2)
                     .valid(0, 10);

  Integer columns =
      scene.in("Grid").integer("columns", 384, "Cells across").slider(16, 1280).valid(1, 16384).on_restart();
  Integer rows = scene.integer("rows", 216, "Cells down").slider(16, 720).valid(1, 16384).on_restart();
  Number noise = scene.number("noise", 0.3, "", "The temperature starts uniformly random within this of 0")
                     .slider(0, 4)
                     .non_negative()
                     .on_restart();
  Integer obstacles =
      scene.integer("obstacles", 0, "Round posts at the start").slider(0, 9).valid(0, 1000).on_restart();
  Text file = scene.file("file", "A fluid script, which gives the other parameters their defaults");
  Number dt =
      scene.time_step().help("The time that a step is shown for; the fluid's own units are cells and steps");
  Integer substeps =
      scene.substeps(1).help("Steps of the fluid in each, as a script's subsample").log_slider(1, 16);
};

class FluidScene : public SceneOf<FluidScene>, public TakesKeys, public Draggable {
 public:
  static inline const FluidParameters param;

  explicit FluidScene(const Settings& settings) {
    const std::string& path = settings[param.file];
    if (!path.empty()) script_.emplace(sim::read_file(path), path);
  }

  // A script gives the defaults.
  void refine(Declaration& declaration) override {
    if (!script_) return;
    const sim::Fluid::Constants& c = script_->constants;
    const std::pair<AnyHandle, Value> values[] = {{param.columns, 1.0 * script_->header.width},
                                                  {param.rows, 1.0 * script_->header.height},
                                                  {param.dt, 1 / script_->header.fps},
                                                  {param.substeps, 1.0 * script_->steps_per_image},
                                                  {param.noise, script_->noise},
                                                  {param.heat, c.heat},
                                                  {param.buoyancy, c.buoyancy},
                                                  {param.diffuse, c.diffuse},
                                                  {param.viscosity, c.viscosity},
                                                  {param.confine, c.confine},
                                                  {param.tconfine, c.tconfine},
                                                  {param.maccormack, false}};
    for (const auto& [handle, value] : values) declaration[handle].initial = value;
  }

  void configure(const Settings& settings) override {
    if (fluid_) return;
    fluid_.emplace(settings[param.columns], settings[param.rows], settings[param.noise], settings.seed());
    const int posts = settings[param.obstacles];
    for (int i = 0; i < posts; ++i)
      fluid_->set_solid({size() * glm::vec2((i + 0.5) / posts, i % 2 == 0 ? 0.62 : 0.38),
                         0.09F * std::min(size().x, size().y)},
                        true);
  }

  void step(const Settings& settings) override {
    const sim::Fluid::Constants constants{
        settings[param.heat],       settings[param.buoyancy],
        settings[param.diffuse],    settings[param.viscosity],
        settings[param.confine],    settings[param.tconfine],
        settings[param.maccormack], settings[param.vorticity_confinement] ? settings[param.swirl] : 0};
    const int steps = std::max(settings[param.substeps], 1);
    if (brush_) use_brush(settings, steps);
    for (int i = 0; i < steps; ++i) fluid_->step(constants);
  }

  void press_key(std::string_view /*key*/, Settings& /*settings*/) override {
    fluid_->warm({size() * glm::vec2(0.5F, 0.8F), 0.16F * size().y}, 3);
  }

  bool grab(const Pointer& pointer, Settings& settings) override {
    const glm::vec2 at = cell_under(pointer);
    if (glm::clamp(at, glm::vec2(0), size()) != at) return false;
    const int tool = settings.index(param.tool);
    brush_ = {at, at, static_cast<Tool>(!pointer.secondary ? tool : tool == 0 ? 1 : ((tool - 1) ^ 1) + 1)};
    drag(pointer, settings);
    return true;
  }
  void drag(const Pointer& pointer, Settings& settings) override {
    brush_->at = glm::clamp(cell_under(pointer), glm::vec2(0), size());
    if (brush_->tool != Tool::stir) use_brush(settings, 1);
  }
  void release() override { brush_.reset(); }

  Framing framing(const Settings& /*settings*/) const override {
    return {.center = {size() / 2.0F, 0}, .flat_size = size()};
  }
  void draw(const Settings& settings, render::DrawList& list) const override {
    draw_fluid(*fluid_, settings[param.view], list);
  }

  void measure(const Settings& /*settings*/, Readings& readings) const override {
    const sim::Fluid::Measures m = fluid_->measure();
    readings.set("kinetic_energy", m.kinetic_energy);
    readings.set("divergence", m.divergence);
    readings.set("temperature_mean", m.temperature_mean);
    readings.set("temperature_variance", m.temperature_variance);
    readings.set("divergence_before",
                 std::sqrt(fluid_->last_projection().before.squared_divergence / size().x / size().y));
    readings.set("iterations", fluid_->last_projection().iterations);
  }

  std::vector<std::string> warnings() const override {
    return script_ ? script_->header.warnings : std::vector<std::string>();
  }

  std::size_t heap_bytes() const override { return fluid_->heap_bytes(); }

 private:
  enum class Tool { stir, heat, cool, wall, erase };
  struct Brush {
    glm::vec2 last, at;
    Tool tool;
  };

  glm::vec2 size() const { return {fluid_->pressure().width(), fluid_->pressure().height()}; }
  glm::vec2 cell_under(const Pointer& pointer) const {
    const glm::vec3 at = pointer.on_plane({}, {0, 0, 1});
    return {at.x, size().y - at.y};
  }

  // Along the whole way that the mouse has come, so that a quick stroke has no gaps.
  void use_brush(const Settings& settings, int steps) {
    const float radius = std::max(settings.real(param.brush) * size().y, 1.0F);
    const glm::vec2 stroke = brush_->at - std::exchange(brush_->last, brush_->at);
    const int dabs = static_cast<int>(3 * glm::length(stroke) / radius) + 1;
    for (int i = 0; i < dabs; ++i) {
      const sim::Fluid::Disc disc{brush_->at - stroke * static_cast<float>(i) / static_cast<float>(dabs),
                                  radius};
      if (brush_->tool >= Tool::wall) {
        fluid_->set_solid(disc, brush_->tool == Tool::wall);
      } else if (brush_->tool != Tool::stir) {
        fluid_->warm(disc, brush_->tool == Tool::heat ? 1 : -1);
      } else if (stroke != glm::vec2(0)) {
        fluid_->stir(disc, stroke / std::max(static_cast<float>(steps), glm::length(stroke) / radius));
      }
    }
  }

  std::optional<sim::FluidScript> script_;
  std::optional<sim::Fluid> fluid_;  // made by the first configure(), which has the script's defaults
  std::optional<Brush> brush_;
};

}  // namespace

SceneType fluid_scene() {
  Declaration scene{.name = "fluid",
                    .category = "Particles and fluid",
                    .summary = "Convection in a closed box, to stir, heat and obstruct",
                    .advice =
                        "Drag to stir, or pick another tool. Switch MacCormack off to see how much detail "
                        "plain advection blurs away.",
                    .mouse = "drag to use the tool; the right button heats, or does the tool's opposite"};
  scene.keys = {{"r", "Release a hot blob"}};
  scene.probes = {{"kinetic_energy", "", "Half the sum of the faces' squared speeds"},
                  {"divergence", "1/step", "RMS, just after the projection"},
                  {"temperature_mean", "", "Over all cells"},
                  {"temperature_variance", "", "Over all cells"},
                  {"divergence_before", "1/step", "RMS, just before the projection"},
                  {"iterations", "", "Multigrid cycles in the last projection"}};
  scene.plots = {{"Energy", {"kinetic_energy"}},
                 {"Temperature", {"temperature_mean", "temperature_variance"}}};
  scene.presets = {
      {"posts", "Flow round obstacles, by its vorticity", {{"obstacles", "5"}, {"view", "vorticity"}}},
      {"syrup", "Slow, smooth plumes", {{"viscosity", "3"}, {"diffuse", "0.25"}, {"substeps", "2"}}},
      {"plain", "The scripts' first-order advection", {{"maccormack", "false"}}}};
  return make_scene_type<FluidScene>(scene, [](const std::string& path, std::string_view extension) {
    return open_script(sim::ScriptKind::fluid, path, extension);
  });
}

}  // namespace kinelab::app
