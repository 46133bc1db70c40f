// How each solver's time and memory grow with its size.
#include <fmt/core.h>
#include <malloc.h>

#include "bench/bench.hpp"
#include "sim/core/random.hpp"
#include "sim/fluid/fluid.hpp"
#include "sim/skin/skinning.hpp"
#include "sim/springs/ball_world.hpp"

namespace kinelab::bench {

double megabytes_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6;
}

namespace {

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
         fmt::format("memory {:.1f} MB, {:.1f} times the usual", large_memory, large_memory / usual_memory));
}

auto stepping(const std::string& scene, const std::vector<app::Assignment>& settings, int steps_before = 0) {
  app::Simulation simulation(scene, settings);
  for (int i = 0; i < steps_before; ++i) simulation.step();
  return [simulation]() mutable { simulation.step(); };
}

// The same fabric, with `scale` times the area.
auto cloth(const std::string& scene, int usual_side, int scale, const std::string& integrator) {
  const double size = std::sqrt(scale);
  const std::string side = app::to_text(std::round(usual_side * size));
  return stepping(scene, {{"columns", side},
                          {"rows", side},
                          {"width", app::to_text(size)},
                          {"depth", app::to_text(size)},
                          {"mass", app::to_text(0.2 * scale)},
                          {"sleep", "false"},
                          {"integrator", integrator},
                          {"self_collision", app::to_text(scene == "cloth")}});
}

auto skin(int vertices) {
  sim::Character character;
  character.skeleton.add("end", character.skeleton.add("root", -1));
  character.skins.push_back({{0, 1}, {glm::dmat4(1), glm::dmat4(1)}});
  sim::Character::Part& part =
      character.parts.emplace_back(sim::Character::Part{.skin = 0, .influences_per_vertex = 2});
  part.positions.assign(vertices, {1, 2, 3});
  for (int i = 0; i < vertices; ++i) part.influences.insert(part.influences.end(), {{0, 0.75F}, {1, 0.25F}});
  return [character] {
    sim::posed_vertices(character, character.parts[0], {character.skeleton.rest_pose(), {{}, {}}},
                        character.skins[0].inverse_binds, sim::SkinningMethod::dual_quaternion);
  };
}

}  // namespace

void growth() {
  tenfold("Springs, 65²", [](int scale) { return cloth("hanging-cloth", 65, scale, "auto"); });
  tenfold("Springs and self-collision, 65²", [](int scale) { return cloth("cloth", 65, scale, "auto"); });
  tenfold("`rk4`, 65²", [](int scale) { return cloth("hanging-cloth", 65, scale, "rk4"); });
  tenfold("`xpbd`, 33²", [](int scale) { return cloth("hanging-cloth", 33, scale, "xpbd"); });
  tenfold("`implicit-euler`, a rope of 500", [](int scale) {
    return stepping("rope", {{"nodes", app::to_text(500.0 * scale)},
                             {"length", app::to_text(5.0 * scale)},
                             {"mass", app::to_text(1.0 * scale)},
                             {"integrator", "implicit-euler"}});
  });
  tenfold("`implicit-euler`, 17²",
          [](int scale) { return cloth("hanging-cloth", 17, scale, "implicit-euler"); });
  for (const char* solver : {"fabrik", "jacobian"}) {
    tenfold(fmt::format("IK by `{}`, 100 bones", solver), [&](int scale) {
      return stepping("ik", {{"bones", app::to_text(100.0 * scale)}, {"solver", solver}});
    });
  }
  tenfold("Skinning on the CPU, 10,000 vertices", [](int scale) { return skin(10'000 * scale); });
  tenfold("Particles, 100,000", [](int scale) {
    return stepping("particles", {{"rate", app::to_text(1e5 * scale)}, {"lifespan", "1"}}, 70);
  });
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
