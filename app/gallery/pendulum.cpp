#include "sim/ode/pendulum.hpp"

#include "app/gallery/swing.hpp"
#include "app/gallery/trail.hpp"
#include "sim/core/error.hpp"

namespace kinelab::app {

namespace {

using sim::Method;

struct PendulumParameters : SwingParameters {
  PendulumParameters() : SwingParameters("semi-implicit-euler", 1) {}

  Number length = scene.number("length", 1, "m", "Of the rod").slider(0.2, 3).valid(1e-9, 1e9);
  Number theta0 = scene.number("theta0", 1, "rad", "The angle at the start, anticlockwise from straight down")
                      .slider(-3.14, 3.14)
                      .on_restart();
  Number omega0 = scene.number("omega0", 0, "rad/s", "Its rate at the start").slider(-10, 10).on_restart();
  Toggle side_by_side =
      scene.toggle("side_by_side", true, "Show the three Euler methods beside the chosen one");
};

class Pendulum : public SceneOf<Pendulum>,
                 public TakesKeys,
                 public Draggable,
                 public HasBody,
                 public CountsEvaluations {
 public:
  static inline const PendulumParameters param;

  explicit Pendulum(const Settings& settings) { start({{settings[param.theta0]}, {settings[param.omega0]}}); }

  void configure(const Settings& settings) override {
    bobs_[0].method = param.method(settings);
    const sim::Pendulum wanted{settings[param.length], settings[param.gravity]};
    if (wanted.length == pendulum_.length && wanted.gravity == pendulum_.gravity) return;
    // The closed form holds for constant constants, so it starts again from here.
    pendulum_ = wanted;
    start(bobs_[0].swing);
  }

  void step(const Settings& settings) override {
    if (held_at_) return;
    const int substeps = param.substep_count(settings);
    for (Bob& bob : bobs_) {
      try {
        sim::Swing<1> swing = bob.swing;
        bob.evaluations += advance_swing(pendulum_, bob.method, swing, settings[param.dt] / substeps,
                                         bob.has_failed ? 0 : substeps, integrator_);
        bob.swing = swing;
      } catch (const sim::Diverged&) {
        if (&bob == bobs_.data()) throw;
        bob.has_failed = true;
      }
      bob.trail.add(swing::rod(bob.swing.theta[0], pendulum_.length), 25);
    }
    time_ += settings[param.dt];
  }

  void press_key(std::string_view /*key*/, Settings& /*settings*/) override {
    start({bobs_[0].swing.theta, {bobs_[0].swing.omega[0] + 1}});
  }

  bool grab(const Pointer& pointer, Settings& settings) override {
    for_each_shown(settings, [&](const Bob& bob, glm::vec3 pivot) {
      const glm::vec3 at = pivot + swing::rod(bob.swing.theta[0], pendulum_.length);
      if (pointer.pick({&at, 1}, 0.12F * length())) held_at_ = pivot;
    });
    return held_at_.has_value();
  }
  void drag(const Pointer& pointer, Settings& /*settings*/) override {
    start({{swing::angle_to(pointer, held_at_.value_or(glm::vec3(0)))}, {0}});
  }
  void release() override { held_at_.reset(); }

  Framing framing(const Settings& settings) const override {
    float count = 0;
    for_each_shown(settings, [&](const Bob& /*bob*/, glm::vec3 /*pivot*/) { ++count; });
    return {.center = {0, -0.15F * length(), 0},
            .flat_size = length() * glm::vec2(spacing * count + 0.1F, 2.9F)};
  }

  void draw(const Settings& settings, render::DrawList& list) const override {
    using namespace render::palette;
    const render::Color colors[] = {red, green, teal, orange, violet, blue};
    const render::Color gold = glm::mix(orange, cream, 0.35F);
    const glm::vec3 exact =
        swing::rod(pendulum_.exact_theta(start_, time_), pendulum_.length) - glm::vec3(0, 0, 0.2F * length());
    list.stage.ground = false;
    list.legend.add() = {"exact solution", grey};
    for_each_shown(settings, [&](const Bob& bob, glm::vec3 pivot) {
      const render::Color& color = bob.method.custom ? gold : colors[static_cast<int>(bob.method.named)];
      const glm::vec3 at = pivot + swing::rod(bob.swing.theta[0], pendulum_.length);
      list.lines.push_back({pivot, pivot + exact, grey, 2});
      list.spheres.push_back({pivot + exact, 0.075F * length(), grey});
      list.rods.push_back({pivot, at, 0.014F * length(), ink});
      list.spheres.push_back({pivot, 0.035F * length(), ink});
      list.spheres.push_back({at, 0.11F * length(), color});
      bob.trail.draw(render::faded(color, 0.7F), 4, list, pivot);
      render::Label& label = list.labels.add();
      label.text = sim::method_names[static_cast<int>(bob.method.named)];
      if (bob.method.custom) label.text = bob.method.custom->name();
      if (bob.has_failed) label.text += " failed";
      label.position = pivot - glm::vec3(0, 1.35F * length(), 0);
    });
  }

  void measure(const Settings& /*settings*/, Readings& readings) const override {
    readings.set("theta", bobs_[0].swing.theta[0]);
    readings.set("omega", bobs_[0].swing.omega[0]);
    readings.set("energy", pendulum_.energy(bobs_[0].swing));
    readings.set("theta_exact", pendulum_.exact_theta(start_, time_));
    readings.set("energy_explicit", pendulum_.energy(bobs_[1].swing));
    readings.set("energy_semi_implicit", pendulum_.energy(bobs_[2].swing));
    readings.set("energy_implicit", pendulum_.energy(bobs_[3].swing));
  }

  Body body(const Settings& /*settings*/) const override {
    return Body{{glm::vec3(0), swing::rod(bobs_[0].swing.theta[0], pendulum_.length)}, {}, {{0, 1}}};
  }

  std::optional<std::vector<glm::vec3>> velocities(const Settings& /*settings*/,
                                                   std::size_t /*piece*/) const override {
    const sim::Swing<1>& own = bobs_[0].swing;
    return {{glm::vec3(0), swing::rod_velocity(own.theta[0], own.omega[0], pendulum_.length)}};
  }

  std::int64_t evaluations() const override { return bobs_[0].evaluations; }

  std::size_t heap_bytes() const override {
    std::size_t sum = 0;
    for (const Bob& bob : bobs_) sum += bob.trail.heap_bytes();
    return sum;
  }

 private:
  struct Bob {
    sim::SwingMethod method;
    sim::Swing<1> swing;
    Trail trail;
    bool has_failed = false;
    std::int64_t evaluations = 0;
  };
  static constexpr float spacing = 2.25F;  // rod lengths

  float length() const { return static_cast<float>(pendulum_.length); }

  void start(sim::Swing<1> swing) {
    for (Bob& bob : bobs_) bob = {bob.method, swing};
    start_ = swing;
    time_ = 0;
  }

  // The chosen method takes the place of the same one among the three Eulers, or else comes last.
  template <class Visit>
  void for_each_shown(const Settings& settings, const Visit& visit) const {
    if (!settings[param.side_by_side]) return visit(bobs_[0], glm::vec3(0));
    const int count = std::ranges::count(bobs_, bobs_[0].method, &Bob::method) > 1 ? 3 : 4;
    for (int i = 0; i < count; ++i) {
      const Bob& bob = i == 3 || bobs_[i + 1].method == bobs_[0].method ? bobs_[0] : bobs_[i + 1];
      visit(bob, glm::vec3(spacing * length() * static_cast<float>(2 * i + 1 - count) / 2, 0, 0));
    }
  }

  sim::Pendulum pendulum_;
  // The chosen method, and then the three that it is compared with.
  std::array<Bob, 4> bobs_{
      {{}, {{Method::explicit_euler}}, {{Method::semi_implicit_euler}}, {{Method::implicit_euler}}}};
  sim::Swing<1> start_;
  double time_ = 0;                   // s since start_
  std::optional<glm::vec3> held_at_;  // the pivot of the bob that is being dragged
  sim::Integrator<double> integrator_;
};

}  // namespace

SceneType pendulum_scene() {
  Declaration scene{.name = "pendulum",
                    .category = "Pendulums",
                    .summary = "One pendulum under three Euler methods, beside the exact solution",
                    .advice =
                        "Explicit Euler gains energy, semi-implicit keeps it, and implicit loses it. Raise "
                        "substeps and watch all three close in on the exact swing.",
                    .mouse = "drag a bob to start from another angle"};
  scene.keys = {{"r", "Add 1 rad/s"}};
  scene.probes = {
      {"theta", "rad", "The angle, under the chosen integrator"},
      {"omega", "rad/s", "Its rate"},
      {"energy", "J", "Zero at rest"},
      {"theta_exact", "rad", "The closed form, from the last change of length, gravity or motion"},
      {"energy_explicit", "J", "Under explicit Euler"},
      {"energy_semi_implicit", "J", "Under semi-implicit Euler"},
      {"energy_implicit", "J", "Under implicit Euler"}};
  scene.plots = {{"Energy", {"energy_explicit", "energy_semi_implicit", "energy_implicit", "energy"}},
                 {"Phase portrait", {"omega"}, "theta"}};
  scene.yardsticks = {{"theta", "theta_exact"}};
  scene.presets = {{"near-the-top",
                    "A swing of 178 degrees, with RK4",
                    {{"theta0", "3.1"}, {"integrator", "rk4"}, {"side_by_side", "false"}}},
                   {"over-the-top", "Fast enough to go round", {{"theta0", "0"}, {"omega0", "6.6"}}},
                   {"long-steps", "Twenty steps a second", {{"dt", "0.05"}, {"integrator", "verlet"}}}};
  return make_scene_type<Pendulum>(scene);
}

}  // namespace kinelab::app
