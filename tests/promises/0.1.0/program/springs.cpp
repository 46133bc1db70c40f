#include <bit>

#include "check.hpp"
#include "sim/springs/ball_world.hpp"
#include "sim/springs/dynamics.hpp"
#include "sim/springs/implicit.hpp"
#include "sim/springs/kernels.hpp"
#include "sim/springs/network.hpp"
#include "sim/springs/shape.hpp"
#include "sim/springs/soft_body.hpp"
#include "sim/springs/stepper.hpp"
#include "sim/springs/wind.hpp"
#include "sim/springs/xpbd.hpp"

namespace user {
namespace {

// A shape at rest, laid out for the low-level solvers, with springs of 100 N/m on particles of 1 kg.
struct Bench {
  explicit Bench(const Shape& shape)
      : network(shape, KindScales{1, 1, 1}),
        count(padded_to_lanes(network.particles)),
        stride(count + network.reach + max_lanes),
        state{Vec3Array(stride), Vec3Array(stride)},
        is_free(stride) {
    for (std::size_t i = 0; i < network.particles; ++i) {
      state.position.set(i, shape.positions[i]);
      is_free[i] = 1;
    }
  }
  Dynamics dynamics() const { return {network, 100, 0, 1, 10, 0, is_free, nullptr, {}}; }
  kernels::StateView view() {
    return {state.position.flat().data(), state.velocity.flat().data(), stride, 0};
  }

  Network network;
  std::size_t count, stride;
  Particles state;
  AlignedVector<float> is_free;
};

// Particle 1 hangs from particle 0 on a spring that is stretched by 0.2 m, so it accelerates up at 10 m/s².
Bench hanging_weight() {
  Bench bench(Shape{{{0, 2, 0}, {0, 1, 0}}, {Spring{0, 1, 0.8F, SpringKind::structural}}, {}, {}});
  bench.is_free[0] = 0;
  return bench;
}

Shape uneven_mesh() {
  Shape sheet = sheet_shape(5, 5, {0, 1, 0}, {1, 0, 0}, {0, 0, 1});
  for (glm::vec3& position : sheet.positions) position.x += 0.05F * std::sin(7 * position.x + 5 * position.z);
  return mesh_shape(sheet.positions, sheet.triangles);
}

void use_shapes() {
  const Shape sheet = sheet_shape(4, 3, {0, 0, 0}, {3, 0, 0}, {0, 0, 2});
  int kinds[3] = {};
  for (const Spring& spring : sheet.springs) {
    ++kinds[static_cast<int>(spring.kind)];
    CHECK(near(spring.rest, glm::distance(sheet.positions[spring.a], sheet.positions[spring.b])));
  }
  CHECK(kinds[0] == 17 && kinds[int(SpringKind::shear)] == 12 && kinds[int(SpringKind::bend)] == 10);
  CHECK(sheet.triangles.size() == 12 && sheet.uvs.size() == 12 && near(sheet.positions[0], {-1.5, 0, -1}));
  CHECK(near(rope_shape(3, {0, 0, 0}, {4, 0, 0}).positions[1], {2, 0, 0}));
  CHECK(cube_shape(2, 1).springs.size() == 28);

  const Network lattice(sheet, {1, 0.5F, 0});
  CHECK(lattice.springs.size() == 29 && lattice.scales[1] == 0.5F && lattice.stiffest_mode >= 4);
  CHECK(lattice.scale_of({.a = 0, .b = 5, .rest = 1, .kind = SpringKind::shear}) == 0.5F);
  int started = 0;
  for (const std::int32_t bits : lattice.band_bits) started += std::popcount(static_cast<unsigned>(bits));
  CHECK(started == 29 && lattice.bands.size() <= Network::most_bands);
  for (const Network::Band& band : lattice.bands)
    CHECK(band.offset <= lattice.reach && (near(band.rest, 1) ? band.scale == 1 : band.scale == 0.5F));

  const Shape mesh = uneven_mesh();
  const Network irregular(mesh, {1, 1, 1});
  std::size_t ends = 0;
  for (const Network::Slot& slot : irregular.slots) {
    for (std::size_t lane = 0; lane < max_lanes; ++lane)
      ends += slot.scale[lane] > 0 && slot.rest[lane] > 0 && slot.neighbour[lane] < 25 ? 1 : 0;
  }
  CHECK(ends == 2 * mesh.springs.size() && irregular.first_slot.back() == irregular.slots.size() &&
        !irregular.sheet);
}

void use_kernels() {
  constexpr float h = 0.01F;
  Bench bench = hanging_weight();
  Vec3Array acceleration(bench.stride), pull(bench.stride);
  pull.set(1, {3, 0, 0});
  kernels::ForceRing ring;
  const Dynamics by_name{.network = bench.network,
                         .spring = 100,
                         .damper = 0,
                         .mass = 1,
                         .gravity = 10,
                         .drag = 0,
                         .is_free = bench.is_free,
                         .outside_force = &pull,
                         .obstacles = {}};
  const kernels::StateView view{.position = bench.view().position,
                                .velocity = bench.view().velocity,
                                .stride = bench.stride,
                                .first = 0};
  kernels::accelerate(by_name, view, 0, bench.count, acceleration.flat().data(), ring);
  CHECK(near(acceleration[0], {0, 0, 0}) && near(acceleration[1], {3, 10, 0}, 1e-4));
  kernels::substep(by_name, view, view, 0, bench.count, h, ring);
  CHECK(near(bench.state.position[1], {3 * h * h, 1 + 10 * h * h, 0}));

  Bench falling(uneven_mesh());
  PackedParticles from(falling.count), to(falling.count);
  pack(falling.state.position, falling.state.velocity, 25, from);
  kernels::slots_substep(falling.dynamics(), from, to, 0, falling.count, h);
  CHECK(near(glm::vec3(to[24].velocity), {0, -10 * h, 0}, 1e-5));

  Dynamics grounded = bench.dynamics();
  grounded.obstacles.ground = true;
  const Vec3Array before = bench.state.position;
  bench.state.position.set(1, {0, -1, 0});
  kernels::collide(grounded, before, bench.state);
  CHECK(near(bench.state.position[1], {0, 0, 0}, 1e-5));
}

void use_solvers() {
  // One implicit step gives v = h·a / (1 + h²·k/m), and XPBD converges to the same.
  constexpr float h = 0.05F;
  Bench implicit = hanging_weight(), xpbd = hanging_weight();
  ImplicitSolver().solve(implicit.dynamics(), implicit.state.position.flat(), implicit.state.velocity.flat(),
                         h);
  XpbdSolver().step(xpbd.dynamics(), xpbd.state, h);
  CHECK(near(implicit.state.velocity[1], {0, 0.4, 0}, 1e-4) &&
        near(xpbd.state.velocity[1], {0, 0.4, 0}, 1e-3));

  for (const char* name : {"auto", "explicit-euler", "semi-implicit-euler", "verlet", "midpoint", "rk4",
                           "implicit-euler", "xpbd"}) {
    Bench bench = hanging_weight();
    Stepper().advance(bench.dynamics(), Scheme::named(name), bench.state, 1e-3F, 100);
    CHECK(Scheme::named(name).name() == name &&
          near(bench.state.position[1].y, 1.1 - 0.1 * std::cos(1), 1e-3));
  }
  const Scheme rk4{Scheme::Kind::textbook, Method::rk4};
  CHECK(rk4.is(Method::rk4) && rk4 == Scheme::named("rk4") && rk4.method == Method::rk4);
  CHECK(Scheme().kind == Scheme::Kind::automatic);

  // Two free particles vibrate at √(2k/m).
  const Dynamics dynamics = implicit.dynamics();
  const double rate = std::sqrt(200.0);
  CHECK(near(stable_step(dynamics), 2 / rate) &&
        near(stable_step(dynamics, rk4).value(), std::sqrt(8) / rate));
  CHECK(!stable_step(dynamics, Scheme{.kind = Scheme::Kind::xpbd}) &&
        default_substeps(dynamics, rk4, 1) >= rate / 2);

  // ½·ρ·A·v² on a triangle of 0.5 m² that faces a wind of 2 m/s.
  const Shape sail = mesh_shape({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}});
  const Bench still(sail);
  Vec3Array force(still.stride);
  add_wind(2, 0, 1e-3F, sail.triangles, still.state, 1, force);
  CHECK(near(force[0] + force[1] + force[2], {0, 0, 1.2}, 1e-5));
}

void use_hanging_body() {
  SoftBody rope(rope_shape(5, {0, 0, 0}, {0, -1, 0}));
  const SoftBody::Constants constants{100, 0, 1, 10, 8, {1, 1, 1}, 0, Scheme(), 0, Obstacles(), false, false};
  CHECK(constants == SoftBody::Constants{.spring = 100,
                                         .damper = 0,
                                         .mass = 1,
                                         .gravity = 10,
                                         .drag = 8,
                                         .scales = {1, 1, 1},
                                         .wind = 0,
                                         .scheme = {},
                                         .substeps = 0,
                                         .obstacles = {},
                                         .self_collision = false,
                                         .may_sleep = false});
  rope.configure(constants);
  rope.pin(std::vector<std::size_t>{0});
  for (int i = 0; i < 240; ++i) rope.step(1.0 / 60);
  // The springs carry 4, 3, 2 and 1 particles of 2 N, and so stretch by 8, 6, 4 and 2 cm.
  std::vector<glm::vec3> positions;
  rope.copy_positions(positions);
  CHECK(rope.size() == 5 && rope.shape().positions.size() == 5 && near(positions[4], {0, -1.2, 0}, 2e-3));
  CHECK(near(rope.strain(rope.springs()[0]), 0.32, 3e-3) && rope.substeps_taken() > 0 && !rope.is_asleep());
  const SoftBody::Measures measures = rope.measure();
  CHECK(near(measures.kinetic_energy, 0, 1e-4) && near(measures.spring_energy, 0.6, 0.01));
  CHECK(near(measures.potential_energy, -2 * (0.33 + 0.64 + 0.93 + 1.2), 0.02));
  CHECK(near(measures.mean_strain, 0.2, 3e-3) && near(measures.max_strain, 0.32, 3e-3));

  rope.hold(4, {0.3F, -1.1F, 0});
  for (int i = 0; i < 120; ++i) rope.step(1.0 / 60);
  CHECK(near(rope.position(4), {0.3, -1.1, 0}, 0.05));
  rope.let_go();
  for (int i = 0; i < 480; ++i) rope.step(1.0 / 60);
  CHECK(near(rope.position(4), {0, -1.2, 0}, 0.01));
}

void use_free_bodies() {
  SoftBody pushed(rope_shape(2, {0, 0, 0}, {1, 0, 0}));
  pushed.configure({.mass = 2, .gravity = 0});
  pushed.set_motion(0, {0, 0, 0}, {0, 0, 1});
  pushed.push(1, {6, 0, 0}, 5);
  for (int i = 0; i < 10; ++i) pushed.step(0.01);
  CHECK(near(pushed.velocity(0) + pushed.velocity(1), {0.3, 0, 1}, 1e-3));

  // A small sheet comes to rest on a fixed one, and a ball beside them falls freely.
  SoftBody cloth(sheet_shape(5, 5, {0.01F, 0.05F, 0.02F}, {0.2F, 0, 0}, {0, 0, 0.2F}),
                 sheet_shape(4, 4, {0, 0, 0}, {1, 0, 0}, {0, 0, 1}));
  cloth.configure({.damper = 0.05F, .mass = 0.1F, .gravity = 10, .drag = 2, .self_collision = true});
  cloth.add_ball({{5, 0, 0}, {0, 0, 0}, 0.1F, 1});
  for (int i = 0; i < 60; ++i) cloth.step(1.0 / 60);
  CHECK(cloth.position(12).y > 0 && cloth.position(12).y < 0.02F &&
        near(cloth.balls()[0].position.y, -5, 0.1));

  SoftBody unstable(rope_shape(5, {0, 0, 0}, {1, 0, 0}));
  unstable.configure({.spring = 1e6F, .scheme = Scheme::named("explicit-euler"), .substeps = 1});
  unstable.pin(std::vector<std::size_t>{0});
  CHECK(throws<Diverged>([&] {
    for (int i = 0; i < 100; ++i) unstable.step(0.1);
  }));
}

void use_balls() {
  BallWorld::Ball a{{0, 0, 0}, {1, 0, 0}, 1, 1, 1, {0, 0, 0}};
  BallWorld::Ball b{.position = {1.5, 0, 0}, .velocity = {0, 0, 0}, .radius = 1, .mass = 1, .elasticity = 1};
  CHECK(collide_balls(a, b) && near(a.velocity, {0, 0, 0}) && near(b.velocity, {1, 0, 0}));
  CHECK(collide_with_anchor(b, {{3, 0, 0}, {0, 0, 0}, 1, 1, 1}) && near(b.velocity, {-1, 0, 0}));

  BallWorld world;
  world.balls = {{{0, 9, 0}, {0, 0, 0}, 1, 1, 1}, {{4, 9, 0}, {0, 0, 0}, 1, 1, 1}};
  world.anchors = {{{20, 0, 0}, {1, 0, 0}, 1, 1, 1}};
  world.walls = {{0, 1, 0, 0}};
  world.links = {BallWorld::Link{0, 1, 3, 2}, {.a = 0, .b = 1, .rest = 4, .constant = 1}};
  world.gravity = {0, -2, 0};
  world.update(1);
  CHECK(near(world.balls[0].position, {0, 8, 0}) && near(world.balls[0].force, {2, 0, 0}));
  BallWorld::Grids& grids = *world.grids;
  CHECK(grids.are_ready && !grids.balls.near({0, 8, 0}, 1, -1).empty() &&
        grids.anchors.near({21, 0, 0}, 1, -1).size() == 1);
}

}  // namespace

void use_springs() {
  use_shapes();
  use_kernels();
  use_solvers();
  use_hanging_body();
  use_free_bodies();
  use_balls();
}

}  // namespace user
