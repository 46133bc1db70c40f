#include "app/gallery/swing.hpp"
#include "app/gallery/trail.hpp"
#include "sim/ode/pendulum.hpp"

namespace kinelab::app {

namespace {

struct DoublePendulumParameters : SwingParameters {
  DoublePendulumParameters() : SwingParameters("auto", 0) {}

  Number theta1_0 = scene.number("theta1_0", 2.3, "rad", "The upper rod's angle at the start")
                        .slider(-3.14, 3.14)
                        .on_restart();
  Number theta2_0 = scene.number("theta2_0", 2.9, "rad", "The lower rod's, also from straight down")
                        .slider(-3.14, 3.14)
                        .on_restart();
  Integer copies = scene.integer("copies", 14, "Pendulums in the fan; the probes follow the first")
                       .slider(1, 100)
                       .valid(1, 2000)
                       .on_restart();
  Number spread = scene.number("spread", 1e-3, "rad", "Between one copy's lower rod and the next")
                      .log_slider(1e-12, 0.1)
                      .on_restart();
  Integer trail = scene.integer("trail", 70, "Steps that a trail lasts").slider(0, 600).valid(0, 2000);

  Number length1 =
      scene.in("Rods and bobs").number("length1", 1, "m", "Of the upper rod").slider(0.3, 2).valid(1e-9, 1e9);
  Number length2 = scene.number("length2", 1, "m", "Of the lower rod").slider(0.3, 2).valid(1e-9, 1e9);
  Number mass1 = scene.number("mass1", 1, "kg", "Of the upper bob").slider(0.3, 5).valid(1e-9, 1e9);
  Number mass2 = scene.number("mass2", 1, "kg", "Of the lower bob").slider(0.3, 5).valid(1e-9, 1e9);
};

class DoublePendulum : public SceneOf<DoublePendulum>,
                       public Draggable,
                       public HasBody,
                       public CountsEvaluations {
 public:
  static inline const DoublePendulumParameters param;

  explicit DoublePendulum(const Settings& settings) : copies_(settings[param.copies]) {
    start({{settings[param.theta1_0], settings[param.theta2_0]}}, settings);
  }

  void configure(const Settings& settings) override {
    pendulum_ = {{settings[param.length1], settings[param.length2]},
                 {settings[param.mass1], settings[param.mass2]},
                 settings[param.gravity]};
  }

  void step(const Settings& settings) override {
    if (held_link_) return;
    const int substeps = param.substep_count(settings);
    const sim::SwingMethod method = param.method(settings);
    const double h = settings[param.dt] / substeps;
    for (Copy& copy : copies_) {
      copy.evaluations += advance_swing(pendulum_, method, copy.swing, h, substeps, integrator_);
      copy.trail.add(bobs(copy)[1], settings[param.trail]);
    }
  }

  bool grab(const Pointer& pointer, Settings& /*settings*/) override {
    return (held_link_ = pointer.pick(bobs(copies_[0]), 0.05F * reach())).has_value();
  }
  void drag(const Pointer& pointer, Settings& settings) override {
    sim::Swing<2> swing{copies_[0].swing.theta};
    swing.theta[held_link_.value_or(0)] =
        swing::angle_to(pointer, held_link_ == 0U ? glm::vec3(0) : bobs(copies_[0])[0]);
    start(swing, settings);
  }
  void release() override { held_link_.reset(); }

  Framing framing(const Settings& /*settings*/) const override {
    return {.flat_size = glm::vec2(2.2F * reach())};
  }

  void draw(const Settings& /*settings*/, render::DrawList& list) const override {
    using namespace render::palette;
    const render::Color ramp[] = {red, orange, green, teal, blue, violet};
    list.stage = {render::Backdrop::night, false};
    for (std::size_t i = 0; i < copies_.size(); ++i) {
      const float share = static_cast<float>(i) / static_cast<float>(copies_.size());
      const render::Color color = render::color_at(ramp, share);
      const glm::vec3 behind(0, 0, -share * reach());
      const float size = (i == 0 ? 0.04F : 0.026F) * reach();
      glm::vec3 from = behind;
      for (const glm::vec3 bob : bobs(copies_[i])) {
        list.rods.push_back({from, bob + behind, size / 5, i == 0 ? cream : color});
        list.spheres.push_back({from = bob + behind, size, color});
      }
      copies_[i].trail.draw(render::faded(color, 0.8F), 2, list, behind);
    }
    list.spheres.push_back({{}, 0.02F * reach(), cream});
  }

  void measure(const Settings& /*settings*/, Readings& readings) const override {
    const sim::Swing<2>& swing = copies_[0].swing;
    readings.set("theta1", swing.theta[0]);
    readings.set("theta2", swing.theta[1]);
    readings.set("omega1", swing.omega[0]);
    readings.set("omega2", swing.omega[1]);
    readings.set("energy", pendulum_.energy(swing));
    readings.set("separation", glm::distance(bobs(copies_[0])[1], bobs(copies_.back())[1]));
  }

  Body body(const Settings& /*settings*/) const override {
    return Body{{glm::vec3(0), bobs(copies_[0])[0], bobs(copies_[0])[1]}, {}, {{0, 1}, {1, 2}}};
  }

  std::optional<std::vector<glm::vec3>> velocities(const Settings& /*settings*/,
                                                   std::size_t /*piece*/) const override {
    const sim::Swing<2>& own = copies_[0].swing;
    std::vector<glm::vec3> result{glm::vec3(0)};
    for (const int link : {0, 1})
      result.push_back(result.back() +
                       swing::rod_velocity(own.theta[link], own.omega[link], pendulum_.length[link]));
    return result;
  }

  std::int64_t evaluations() const override { return copies_[0].evaluations; }

  std::size_t heap_bytes() const override {
    return sim::bytes_of(copies_) + copies_.size() * copies_[0].trail.heap_bytes();
  }

 private:
  struct Copy {
    sim::Swing<2> swing;
    Trail trail;
    std::int64_t evaluations = 0;
  };

  void start(sim::Swing<2> swing, const Settings& settings) {
    for (Copy& copy : copies_) {
      copy = {swing};
      swing.theta[1] += settings[param.spread];
    }
  }
  float reach() const { return static_cast<float>(pendulum_.length[0] + pendulum_.length[1]); }
  std::array<glm::vec3, 2> bobs(const Copy& copy) const {
    const glm::vec3 upper = swing::rod(copy.swing.theta[0], pendulum_.length[0]);
    return {upper, upper + swing::rod(copy.swing.theta[1], pendulum_.length[1])};
  }

  sim::DoublePendulum pendulum_;
  std::vector<Copy> copies_;
  std::optional<std::size_t> held_link_;
  sim::Integrator<double> integrator_;
};

}  // namespace

SceneType double_pendulum_scene() {
  Declaration scene{.name = "double-pendulum",
                    .category = "Pendulums",
                    .summary = "A fan of nearly equal starts that chaos pulls apart",
                    .advice =
                        "The copies start a thousandth of a radian apart. Make the spread a million times "
                        "smaller: they part only a few seconds later.",
                    .mouse = "drag a bob to start from another pose"};
  scene.probes = {{"theta1", "rad", "The upper rod's angle"},
                  {"theta2", "rad", "The lower rod's angle"},
                  {"omega1", "rad/s", "The upper rod's rate"},
                  {"omega2", "rad/s", "The lower rod's rate"},
                  {"energy", "J", "Zero at rest"},
                  {"separation", "m", "Between the tips of the first and last copies"}};
  scene.plots = {{"Energy", {"energy"}}, {"Phase portrait", {"omega1"}, "theta1"}};
  scene.yardsticks = {{"theta1"}, {"theta2"}};
  scene.presets = {{"calm",
                    "Small swings are not chaotic",
                    {{"theta1_0", "0.5"}, {"theta2_0", "0.7"}, {"spread", "0.01"}}},
                   {"hair", "Starts a billionth of a radian apart", {{"spread", "1e-9"}}},
                   {"scribble", "One pendulum with a long trail", {{"copies", "1"}, {"trail", "600"}}}};
  return make_scene_type<DoublePendulum>(scene);
}

}  // namespace kinelab::app
