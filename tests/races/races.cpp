// Takes each threaded solver through a few steps, on bodies just large enough to be cut into several chunks.
// ThreadSanitizer does the checking. With an argument it runs a race on purpose, to show that one would be
// seen.
#include <cmath>
#include <cstdio>
#include <kinelab/world.hpp>

#include "sim/fluid/fluid.hpp"
#include "sim/fluid/forces.hpp"
#include "sim/fluid/picture.hpp"
#include "sim/particles/particle_system.hpp"
#include "sim/springs/soft_body.hpp"

namespace kinelab::sim {
namespace {

void race_on_purpose() {
  const Openings open(16, 16, {});
  Velocity velocity{Field(16, 16), Field(16, 16)};
  parallel_chunks(2, 1, [&](std::size_t, std::size_t) { scale_velocity(2, open, velocity); });
}

void step_fluid() {
  constexpr int width = 301, height = 303;
  Fluid fluid(width, height, 0.2, 1);
  fluid.set_solid({{100, 100}, 20}, true);
  for (int i = 0; i < 2; ++i) fluid.step({1, 1, 0.2, 0.2, true, true, true, 0.1});
  std::vector<std::uint8_t> pixels(std::size_t{3} * width * height);
  paint_temperature(fluid.temperature(), pixels, 3);
}

void step_particles() {
  ParticleSystem system(1);
  for (int i = 0; i < 4; ++i)
    system.step({.rate = 5e5, .spread = 1, .lifespan = 0.2F, .turbulence = 1}, 0.1F);
}

Shape sheet() { return sheet_shape(70, 72, {0, 0.01F, 0}, {1, 0, 0}, {0, 0, 1}); }

Shape uneven_mesh() {
  Shape shape = sheet();
  for (glm::vec3& at : shape.positions) at.x += 0.003F * std::sin(90 * at.x + 70 * at.z);
  return mesh_shape(shape.positions, shape.triangles);
}

void step_springs() {
  for (const Shape& shape :
       {sheet(), uneven_mesh(), rope_shape(5000, {0, 0, 0}, {50, 1, 0}), cube_shape(17, 1)}) {
    for (const char* scheme : {"auto", "rk4", "implicit-euler", "xpbd"}) {
      SoftBody body(shape);
      body.configure(
          {.spring = 50,
           .damper = 0.01F,
           .wind = 2,
           .scheme = Scheme::named(scheme),
           .obstacles = {.ground = true, .solid = RoundedBox{{0, -0.2F, 0}, {}, 0.21F}, .friction = 0.5F},
           .may_sleep = true});
      body.pin(std::vector<std::size_t>{0});
      body.push(body.size() / 2, {0, 0.1F, 0}, 1);
      for (int i = 0; i < 2; ++i) body.step(1 / 240.0);
      body.measure();
    }
  }
}

// A sheet is thrown at a fixed one, and a ball at both.
void step_fabric() {
  const Shape shape = sheet();
  World world({.wind = {1, 0, 0}, .self_collision = false});
  const BodyId body = world.add(FabricDef{.mesh = {shape.positions, shape.triangles}, .keeps_curves = true});
  world.add(PinDef{body, {0}});
  world.add(ForceDef{body, {shape.positions.size() / 2}, {0, 5, 0}});
  world.hold(body, shape.positions.size() - 1, {1, 1, 1});
  world.step(1 / 480.0);
}

void step_clothes() {
  const Shape shape = sheet();
  Shape under = sheet_shape(90, 90, {0, 0.008F, 0}, {0, 0, 1}, {1, 0, 0});
  World world({.ground = false, .self_collision = false});
  const BodyId body = world.add(FabricDef{{shape.positions, shape.triangles}});
  const SkinId skin = world.add(SkinDef{{under.positions, under.triangles}});
  world.wear(body, skin);
  for (glm::vec3& position : under.positions) position.y += 0.001F;
  world.move(skin, under.positions);
  world.step(1 / 480.0);
  world.measure();
}

void step_contact() {
  for (const Shape& shape : {sheet(), uneven_mesh()}) {
    SoftBody body(shape, sheet_shape(30, 30, {0, 0, 0}, {1.1F, 0, 0}, {0, 0, 1.1F}));
    body.configure({.spring = 50, .damper = 0.01F, .obstacles = {.friction = 0.5F}, .self_collision = true});
    for (std::size_t i = 0; i < body.size(); ++i) body.set_motion(i, body.position(i), {0.1F, -1, 0});
    for (int i = 0; i < 4; ++i) {
      if (i == 3) body.add_ball({{0, 0.06F, 0}, {0, -1, 0}, 0.05F, 0.01F});
      body.step(1 / 120.0);
    }
  }
}

// Two sheets, ropes and balls fall together on a turning box, beside a crowd of small bodies.
void step_world() {
  World world({.wind = {1, 0, 0}, .gusts = 1});
  world.add(ColliderDef{box_collider({0.5F, 0.2F, 0.5F}), {.position = {0, 0.1F, 0}}, {}, {0, 90, 0}});
  const glm::vec3 down(0, -1, 0);
  const BodyId lower =
      world.add(LatticeDef{.count = {70, 1, 72}, .placement = {{0, 0.21F, 0}}, .velocity = down});
  world.add(LatticeDef{.count = {40, 1, 40}, .placement = {{0, 0.22F, 0}}, .velocity = 2.0F * down});
  world.add(RopeDef{.from = {-0.4F, 0.24F, 0.2F}, .to = {0.4F, 0.24F, 0.2F}, .velocity = 3.0F * down});
  world.add(BallDef{.position = {0, 0.28F, 0}, .velocity = 3.0F * down, .radius = 0.05F, .mass = 0.05F});
  for (int i = 0; i < 24; ++i)
    world.add(LatticeDef{.count = {14, 1, 14}, .placement = {{2 + 1.1F * static_cast<float>(i), 0.01F, 0}}});
  world.add(PinDef{lower, {0}});
  for (int i = 0; i < 4; ++i) world.step(1 / 120.0);
  world.measure();
}

}  // namespace
}  // namespace kinelab::sim

int main(int count, char** /*arguments*/) {
  using namespace kinelab::sim;
  if (count > 1) {
    race_on_purpose();
    return 0;
  }
  for (const auto step :
       {step_fluid, step_particles, step_springs, step_fabric, step_clothes, step_contact, step_world})
    step();
  std::puts("The threaded solvers have run.");
}
