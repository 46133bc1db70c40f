// Whole scenes against the clock, and how their cost grows.
#include <fmt/core.h>
#include <malloc.h>

#include "bench/bench.hpp"
#include "sim/core/contact_timer.hpp"
#include "sim/core/random.hpp"
#include "sim/fluid/fluid.hpp"
#include "sim/springs/ball_world.hpp"

namespace kinelab::bench {

namespace {

using Assignments = std::vector<app::Assignment>;

Assignments grid(int columns, int rows, Assignments more = {}) {
  more.insert(more.end(), {{"columns", std::to_string(columns)}, {"rows", std::to_string(rows)}});
  return more;
}

// Frames in which the cloth sleeps cost nothing, and are left out.
void against_the_clock(const std::string& scene, int columns, int rows) {
  app::Simulation simulation(scene, grid(columns, rows));
  double total = 0, worst = 0, awake = 0;
  const double contact_before = sim::ContactTimer::total_seconds();
  for (int frame = 0; frame < 360; ++frame) {
    if (scene == "cloth" && frame % 90 == 0) simulation.apply(app::KeyPress{"r"});
    const double time = milliseconds_of([&] { simulation.step(); });
    awake += time > 0.05 ? 1 : 0;
    total += time;
    worst = std::max(worst, time);
  }
  report(
      fmt::format("`{}`, {} × {}, a frame", scene, columns, rows), total / awake, "real time", 1000 / 60.0,
      fmt::format("worst {:.1f} ms, {:.1f} times the mean; {:.0f}% is contact", worst, worst * awake / total,
                  1e5 * (sim::ContactTimer::total_seconds() - contact_before) / total));
}

double megabytes_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
}

// make(scale) gives a function that takes one step at that many times the usual size.
template <class Make>
void tenfold(const std::string& name, const Make& make) {
  const double before = megabytes_in_use();
  auto usual = make(1);
  usual();
  const double usual_memory = megabytes_in_use() - before;
  auto large = make(10);
  large();
  const double large_memory = megabytes_in_use() - before - usual_memory;
  const auto [ours, theirs] = least_in_turns(10, std::ref(large), [&] {
    for (int i = 0; i < 10; ++i) usual();
  });
  report(name + ", times ten", ours, "ten of the usual", theirs,
         fmt::format("memory {:.0f} MB, {:.1f} times the usual", large_memory, large_memory / usual_memory));
}

// A sheet of the same fabric, with this many times the area.
auto larger_cloth(const std::string& scene, int scale, bool self_collision) {
  const double side = std::sqrt(scale);
  const int count = static_cast<int>(65 * side);
  app::Simulation simulation(scene, grid(count, count,
                                         {{"width", app::to_text(side)},
                                          {"depth", app::to_text(side)},
                                          {"mass", app::to_text(0.2 * scale)},
                                          {"sleep", "false"},
                                          {"self_collision", app::to_text(self_collision)}}));
  return [simulation]() mutable { simulation.step(); };
}

auto particles(double count) {
  app::Simulation simulation("particles", {{"rate", app::to_text(count)}, {"lifespan", "1"}});
  for (int i = 0; i < 70; ++i) simulation.step();
  return [simulation]() mutable { simulation.step(); };
}

}  // namespace

void real_time_scenes() {
  against_the_clock("cloth", 65, 65);
  against_the_clock("cloth", 129, 129);
  against_the_clock("drape", 55, 55);
  against_the_clock("drape", 100, 100);
  against_the_clock("pile", 23, 111);
  against_the_clock("pile", 46, 221);
  against_the_clock("hanging-cloth", 51, 51);
  against_the_clock("trampoline", 51, 51);
  auto million = particles(1e6);
  report("A million particles, a step", least_in_turns(20, std::ref(million), [] {}).first, "real time",
         1000 / 60.0, "");
}

void growth() {
  tenfold("Springs, 65²", [](int scale) { return larger_cloth("hanging-cloth", scale, false); });
  tenfold("Springs and self-collision, 65²", [](int scale) { return larger_cloth("cloth", scale, true); });
  tenfold("Particles, 100,000", [](int scale) { return particles(1e5 * scale); });
  tenfold("Fluid, 384 × 216", [](int scale) {
    sim::Fluid fluid(static_cast<int>(384 * std::sqrt(scale)), static_cast<int>(216 * std::sqrt(scale)), 0.1,
                     1);
    return [fluid]() mutable { fluid.step({1, 0.25, 0.125, 0.125}); };
  });
  tenfold("Colliding balls, 2,000", [](int scale) {
    sim::BallWorld world;
    sim::Random random(1);
    const auto within = [&](double reach) {
      return glm::dvec3{random.uniform(-reach, reach), random.uniform(-reach, reach),
                        random.uniform(-reach, reach)};
    };
    for (int i = 0; i < 2000 * scale; ++i)
      world.balls.push_back({within(20 * std::cbrt(scale)), within(0.1), 1, 1, 1});
    return [world]() mutable { world.update(1); };
  });
}

}  // namespace kinelab::bench
