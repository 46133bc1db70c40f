// No argument to the installed functions of sim/springs and sim/contact crashes, or is passed over.
#include "sim/contact/layers.hpp"
#include "sim/contact/self_contact.hpp"
#include "sim/springs/ball_world.hpp"
#include "sim/springs/soft_body.hpp"
#include "sim/springs/wind.hpp"
#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

using namespace test;
using Mistakes = std::vector<std::pair<const char*, std::function<void()>>>;

void expect_refused(const Mistakes& mistakes) {
  for (const auto& [cause, mistake] : mistakes) EXPECT_THAT(error_of(mistake), HasSubstr(cause));
}

Shape small_sheet() { return sheet_shape(3, 3, {0, 1, 0}, {1, 0, 0}, {0, 0, 1}); }

TEST(SpringArguments, OfShapesAndBodiesAreChecked) {
  SoftBody body(small_sheet());
  expect_refused({{"at least 2",
                   [] {
                     sheet_shape(1, 3, {0, 0, 0}, {1, 0, 0}, {0, 0, 1});
                   }},
                  {"length",
                   [] {
                     rope_shape(3, {0, 0, 0}, {0, 0, 0});
                   }},
                  {"at least 2", [] { cube_shape(-2, 1); }},
                  {"particle 3",
                   [] {
                     mesh_shape({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 3}});
                   }},
                  {"lower particle",
                   [] {
                     SoftBody({{{0, 0, 0}, {1, 0, 0}}, {{1, 0, 1, SpringKind::bend}}});
                   }},
                  {"did you mean 'rk4'", [] { Scheme::named("rk-4"); }},
                  {"substeps", [&] { body.configure({.substeps = -3}); }},
                  {"mass", [&] { body.configure({.mass = 0}); }},
                  {"radius", [&] { body.configure({.obstacles = {.solid = RoundedBox{.radius = -1}}}); }},
                  {"particle 9",
                   [&] {
                     body.push(9, {0, 1, 0}, 1);
                   }},
                  {"steps",
                   [&] {
                     body.push(0, {0, 1, 0}, -1);
                   }},
                  {"particle 9",
                   [&] {
                     body.hold(9, {0, 1, 0});
                   }},
                  {"particle 9", [&] { body.pin(std::vector<std::size_t>{9}); }},
                  {"particle 9",
                   [&] {
                     body.set_motion(9, {0, 0, 0}, {0, 0, 0});
                   }},
                  {"particle 9", [&] { body.position(9); }},
                  {"radius",
                   [&] {
                     body.add_ball({{0, 0, 0}, {0, 0, 0}, 0, 1});
                   }},
                  {"time step", [&] { body.step(std::nan("")); }}});
  body.step(0.1);
  EXPECT_NEAR(body.velocity(4).y, -0.981, 1e-4) << "what was refused has changed nothing";
}

TEST(SpringArguments, OfSteppersAndKernelsAreChecked) {
  const Shape shape = small_sheet();
  const Network network(shape, {1, 1, 1});
  const AlignedVector<float> is_free(16, 1);
  const Dynamics dynamics{network, 1, 0, 1, 10, 0, is_free, nullptr, {}};
  Dynamics short_flags = dynamics;
  short_flags.is_free = std::span(is_free).first(9);
  Particles fitting{Vec3Array(48), Vec3Array(48)}, tight{Vec3Array(16), Vec3Array(16)}, none;
  const kernels::StateView view{fitting.position.flat().data(), fitting.velocity.flat().data(), 48};
  kernels::ForceRing ring;
  PackedParticles packed(16);
  std::vector<Ball> balls{{{0, 0, 0}, {0, 0, 0}, 1, 1}};
  const std::vector<glm::uvec3> stray{{0, 1, 99}};
  expect_refused(
      {{"scale",
        [&] {
          Network(shape, {1, -1, 1});
        }},
       {"stride", [&] { Stepper().advance(dynamics, Scheme{}, none, 0.01F, 1); }},
       {"view", [&] { Stepper().advance(dynamics, Scheme{}, tight, 0.01F, 1); }},
       {"is_free", [&] { Stepper().advance(short_flags, Scheme{}, fitting, 0.01F, 1); }},
       {"substeps", [&] { Stepper().advance(dynamics, Scheme{}, fitting, 0.01F, -1); }},
       {"stride", [&] { XpbdSolver().step(dynamics, none, 0.01F); }},
       {"equally long",
        [&] { ImplicitSolver().solve(dynamics, tight.position.flat(), fitting.velocity.flat(), 0.01); }},
       {"whole vectors", [&] { kernels::substep(dynamics, view, view, 0, 9, 0.01F, ring); }},
       {"nowhere", [&] { kernels::accelerate(dynamics, view, 0, 16, nullptr, ring); }},
       {"bands", [&] { kernels::slots_substep(dynamics, packed, packed, 0, 16, 0.01F); }},
       {"strides", [&] { kernels::collide(dynamics, tight.position, fitting); }},
       {"particle 99", [&] { add_wind(1, 0, 0.01F, stray, fitting, 1, fitting.velocity); }},
       {"particle 99", [&] { BallContact().substep(balls, stray, dynamics, fitting, 0.01F); }}});
  EXPECT_TRUE(std::isinf(BallContact::safe_step({}, dynamics, fitting, 0.01)));
}

TEST(ContactArguments, AreChecked) {
  const Shape shape = small_sheet();
  Surface surface;
  surface.add(shape.positions, shape.triangles);
  std::vector<Move> moves(4);
  const std::vector<float> is_free(4, 1);
  const std::vector<Contact> stray{{{0, 1, 2, 4}}};
  std::vector<Contact> contacts;
  std::vector<Pair> pairs;
  const Obstacles obstacles;
  SphereGrid grid;
  grid.reset(std::vector<double>{1});
  BallWorld balls{.balls = {{{0, 0, 0}, {0, 0, 0}, 1, 1, 1}}, .links = {{0, 1, 1, 1}}};
  expect_refused({{"vertex 9",
                   [&] {
                     Surface().add(shape.positions, std::vector<glm::uvec3>{{0, 1, 9}});
                   }},
                  {"needs a move",
                   [&] {
                     PairSearch().find({surface, moves, {}, 1, 1, 9}, pairs);
                   }},
                  {"needs a move",
                   [&] {
                     SelfContact().resolve({{moves, is_free, obstacles, 1}, surface}, contacts);
                   }},
                  {"vertex 4",
                   [&] {
                     push_apart(stray, {moves, is_free, obstacles, 1}, 1);
                   }},
                  {"vertex 4", [&] { Layers().start(stray, moves, 4); }},
                  {"sphere 1",
                   [&] {
                     grid.move(1, {0, 0, 0});
                   }},
                  {"radius", [&] { grid.reset(std::vector<double>{-1}); }},
                  {"ball 1", [&] { balls.update(1); }}});
}

TEST(BallWorld, TakesBallsThatAreAddedBetweenUpdates) {
  BallWorld world{.balls = {{{0, 0, 0}, {0, 0, 0}, 1, 1, 1}}};
  world.update(1);
  world.balls.push_back({{2.5, 0, 0}, {-1, 0, 0}, 1, 1, 1});
  world.update(1);
  EXPECT_TRUE(is_near(world.balls[0].velocity, {-1, 0, 0}));
}

TEST(SoftBody, WithNoSpringsOrNoParticlesFallsAndSleeps) {
  for (const Shape& shape : {Shape{.positions = {{0, 0.1F, 0}}}, Shape{}}) {
    SoftBody body(shape);
    body.configure({.obstacles = {.ground = true}, .self_collision = true, .may_sleep = true});
    for (int i = 0; i < 90; ++i) body.step(1 / 60.0);
    EXPECT_TRUE(body.is_asleep());
    EXPECT_NEAR(body.measure().potential_energy, 0, 1e-6);
  }
}

TEST(SoftBody, BallsAndParticlesRestOnTheSolid) {
  const Obstacles table{.solid = RoundedBox{{0, 0, 0}, {1, 0.4F, 1}, 0.1F}, .friction = 0.5F};
  SoftBody body(rope_shape(3, {0.5, 1, 0}, {0.7, 1, 0}));
  body.configure({.obstacles = table});
  body.add_ball({{0, 1, 0}, {0, 0, 0}, 0.2F, 1});
  for (int i = 0; i < 150; ++i) body.step(1 / 60.0);
  EXPECT_TRUE(is_near(body.balls()[0].position, {0, 0.7, 0}, 1e-3));
  EXPECT_NEAR(body.position(1).y, 0.5, 4e-3);

  // The same for a program that takes the substeps itself.
  const Network network(Shape{.positions = {{0, 0, 0}}}, {1, 1, 1});
  AlignedVector<float> is_free(16);
  is_free[0] = 1;
  const Dynamics dynamics{network, 1, 0, 1, 10, 0, is_free, nullptr, table};
  for (const char* scheme : {"auto", "rk4"}) {
    Particles particles{Vec3Array(16), Vec3Array(16)};
    particles.position.set(0, {0.5F, 1, 0});
    std::vector<Ball> balls{{{0, 1, 0}, {0, 0, 0}, 0.2F, 1}};
    for (int i = 0; i < 500; ++i) {
      Stepper().advance(dynamics, Scheme::named(scheme), particles, 2e-3F, 1);
      BallContact().substep(balls, {}, dynamics, particles, 2e-3F);
    }
    EXPECT_TRUE(is_near(particles.position[0], {0.5, 0.5, 0}, 1e-4)) << scheme;
    EXPECT_TRUE(is_near(balls[0].position, {0, 0.7, 0}, 1e-4));
  }
}

}  // namespace
}  // namespace kinelab::sim
