// A wrong argument to an installed function is an InputError, and neither a crash nor ignored.
#include <atomic>

#include "sim/core/curves.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/packed.hpp"
#include "sim/fluid/advection.hpp"
#include "sim/fluid/blur.hpp"
#include "sim/fluid/fluid.hpp"
#include "sim/fluid/forces.hpp"
#include "sim/fluid/picture.hpp"
#include "sim/ode/pendulum.hpp"
#include "sim/particles/particle_system.hpp"
#include "sim/rig/aim.hpp"
#include "sim/rig/constraint_graph.hpp"
#include "sim/rig/euler.hpp"
#include "sim/rig/fabrik.hpp"
#include "sim/rig/jacobian.hpp"
#include "tests/support/checks.hpp"

#define EXPECT_REFUSED(cause, ...) EXPECT_THAT(error_of([&] { (void)(__VA_ARGS__); }), HasSubstr(cause))

namespace kinelab::sim {
namespace {

using namespace test;
using Numbers = std::vector<double>;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

TEST(Arguments, OfThreads) {
  EXPECT_REFUSED("threads", set_thread_count(-1));
  EXPECT_REFUSED("threads", set_thread_count(std::numeric_limits<int>::max()));
  std::atomic<std::size_t> visited = 0;
  const auto visit = [&](std::size_t begin, std::size_t end) { visited += end - begin; };
  EXPECT_REFUSED("chunk", parallel_chunks(5, 0, visit));
  parallel_chunks(5, std::numeric_limits<std::size_t>::max(), visit);
  parallel_chunks(0, 3, visit);
  EXPECT_EQ(visited, 5);
}

TEST(Arguments, OfCurvesAndArrays) {
  for (const auto curve : {curves::piecewise, curves::lerp, curves::bezier, curves::auto_bezier})
    EXPECT_REFUSED("whole keys", curve({}, 0));
  EXPECT_REFUSED("whole keys", curves::piecewise(Numbers{1, 2}, 0));
  EXPECT_REFUSED("whole keys", curves::lerp(Numbers{0, 1, 2}, 1));
  EXPECT_REFUSED("whole keys", curves::bezier(Numbers{0, 1, 2, 3, 4}, 1));
  EXPECT_REFUSED("must not fall", curves::lerp(Numbers{2, 0, 1, 0}, 1));
  EXPECT_REFUSED("frame", curves::lerp(Numbers{0, 0, 1, 1}, nan));
  EXPECT_REFUSED("memory", limits::require_memory(nan, "it"));

  Vec3Array vectors(16);
  PackedParticles packed(8);
  EXPECT_REFUSED("stride", vectors[16]);
  EXPECT_REFUSED("stride", vectors.add(100, {}));
  EXPECT_REFUSED("no room", pack(vectors, vectors, 9, packed));
  EXPECT_REFUSED("no room", unpack(packed, 9, vectors, vectors));
}

TEST(Arguments, OfTheFluidsKernels) {
  Field field(8, 8), other(8, 8), small(4, 4);
  Velocity flow{field, field}, uneven{field, small};
  const Openings open(8, 8, {}), narrow(4, 8, {});
  const std::vector<Openings> grids = grid_hierarchy(open);
  std::vector<std::uint8_t> bytes(10);
  EXPECT_REFUSED("side", Field(-1, 4));
  EXPECT_REFUSED("margin", field(0, 100));
  EXPECT_REFUSED("margin", Field()(0, 0));
  EXPECT_REFUSED("1 x 1", Openings(0, 4, {}));
  EXPECT_REFUSED("do not fill", Openings(8, 8, bytes));
  EXPECT_REFUSED("beyond", open.row(8));
  EXPECT_REFUSED("4 x 4", advect(field, Place::cell, flow, open, small));
  EXPECT_REFUSED("of its own", advect(field, Place::cell, flow, open, field));
  EXPECT_REFUSED("4 x 4", correct_advection(field, small, Place::cell, flow, open, other));
  EXPECT_REFUSED("variance", discrete_gaussian(-1));
  EXPECT_REFUSED("variance", discrete_gaussian(1e30));
  EXPECT_REFUSED("weight", blur(field, {}, Beyond::zero, other));
  EXPECT_REFUSED("4 x 4", blur(field, discrete_gaussian(1), Beyond::zero, small));
  EXPECT_REFUSED("4 x 4", add_buoyancy(field, 1, open, uneven));
  EXPECT_REFUSED("finite", add_buoyancy(field, nan, open, flow));
  EXPECT_REFUSED("4 x 8", scale_velocity(1, narrow, flow));
  EXPECT_REFUSED("4 x 4", find_vorticity(flow, small));
  EXPECT_REFUSED("4 x 4", confine_vorticity(small, 1, open, flow));
  EXPECT_REFUSED("channels", paint_temperature(field, bytes, 2));
  EXPECT_REFUSED("192 bytes", paint_temperature(field, bytes, 3));
  EXPECT_REFUSED("4 x 4", measure_flow(uneven));
  EXPECT_REFUSED("4 x 4", extrapolate(field, small));
  EXPECT_REFUSED("grid_hierarchy", Multigrid().cycle({}, field, other));
  EXPECT_REFUSED("grid_hierarchy", Multigrid().cycle(std::span(grids).first(2), field, other));
  EXPECT_REFUSED("grid_hierarchy", Projection().project({}, flow, field));
  EXPECT_REFUSED("4 x 4", Projection().project(grids, flow, small));
}

TEST(Arguments, OfAFluid) {
  EXPECT_REFUSED("1 x 1", Fluid(-4, -4, 0, 1));
  EXPECT_REFUSED("noise", Fluid(4, 4, nan, 1));
  Fluid fluid(8, 8, 0, 1);
  EXPECT_REFUSED("heat", fluid.step({.heat = nan}));
  EXPECT_REFUSED("viscosity", fluid.step({.heat = 1, .viscosity = -1}));
  EXPECT_REFUSED("diffuse", fluid.step({.heat = 1, .diffuse = 1e30}));
  EXPECT_REFUSED("confinement", fluid.step({.heat = 1, .vorticity_confinement = -1}));
  EXPECT_REFUSED("disc", fluid.set_solid({{nan, 0}, 1}, true));
  EXPECT_REFUSED("radius", fluid.warm({{4, 4}, -1}, 1));
  EXPECT_REFUSED("temperature", fluid.warm({{4, 4}, 2}, infinity));
  EXPECT_REFUSED("velocity", fluid.stir({{4, 4}, 2}, {nan, 0}));
  EXPECT_REFUSED("beyond", fluid.is_solid(8, 0));
  EXPECT_EQ(fluid.measure().temperature_variance, 0) << "a refused call changed it";
}

TEST(Arguments, OfPendulums) {
  Integrator<double> integrator;
  Swing<1> swing{{1}, {0}};
  Swing<2> swings;
  EXPECT_REFUSED("method", Pendulum().step(static_cast<Method>(6), swing, 0.1, integrator));
  EXPECT_REFUSED("step", Pendulum().step(Method::rk4, swing, nan, integrator));
  EXPECT_REFUSED("length", Pendulum{0}.step(Method::rk4, swing, 0.1, integrator));
  EXPECT_REFUSED("gravity", Pendulum{1, -1}.exact_theta(swing, 1));
  EXPECT_REFUSED("mass", DoublePendulum{.mass = {0, 1}}.step(Method::rk4, swings, 0.1, integrator));

  struct Still {
    double drag() const { return 0; }
    void accelerate(std::span<const double>, std::span<const double>, std::span<double>) {}
    void solve_implicit(std::span<const double>, std::span<double>, double) {}
  } still;
  EXPECT_REFUSED("each coordinate", integrator.step(Method::rk4, still, swings.theta, swing.omega, 0.1));
}

TEST(Arguments, OfParticles) {
  ParticleSystem system(1);
  EXPECT_REFUSED("burst", system.step({.burst = 0}, 0.1F));
  EXPECT_REFUSED("rate", system.step({.rate = -1}, 0.1F));
  EXPECT_REFUSED("lifespan", ParticleSystem::check({.lifespan = -1}));
  EXPECT_REFUSED("finite", system.step({.velocity = {0, nan, 0}}, 0.1F));
  EXPECT_REFUSED("step", system.step({}, -1));
  EXPECT_REFUSED("limit", system.step({.rate = 1e15}, 0.1F));
  EXPECT_REFUSED("number of particles", system.emit({}, -1));
  EXPECT_REFUSED("limit", system.emit({}, std::numeric_limits<int>::max()));
  EXPECT_REFUSED("age", system.emit({}, 1, -1));
  EXPECT_REFUSED("no such particle", system.position(0));
}

TEST(Arguments, OfSkeletonsAndTheirSolvers) {
  Skeleton skeleton;
  for (const int parent : {-1, 0, 0}) skeleton.add("", parent, {{0, 1, 0}});
  Pose pose = skeleton.rest_pose(), short_pose(1);
  std::vector<glm::dmat4> world;
  EXPECT_REFUSED("joint 3", skeleton.add("", 3));
  EXPECT_REFUSED("does not fit", forward_kinematics(skeleton, short_pose, world));
  EXPECT_REFUSED("joint 1", forward_kinematics({{{"", 1}, {"", -1}, {"", 0}}}, pose, world));
  EXPECT_REFUSED("joint 0", world_matrix(0, {}, {}));
  EXPECT_REFUSED("axis", turn_about(3, 1));
  EXPECT_REFUSED("target", track(pose[0], 1, {nan, 0, 0}));
  EXPECT_REFUSED("roll", track_roll(pose[0], 1, {1, 0, 0}, {0, 1, 0}, {infinity, 0, 0}));
  EXPECT_REFUSED("length", track_scale(pose[0], nan, {1, 0, 0}, true));

  EXPECT_REFUSED("one bone", Fabrik(glm::dmat4(1), {}, {}));
  Fabrik fabrik(glm::dmat4(1), short_pose, {0, 1, 0});
  EXPECT_REFUSED("target", fabrik.iterate({nan, 0, 0}));
  EXPECT_REFUSED("bend", fabrik.iterate({1, 0, 0}, -1));
  EXPECT_REFUSED("not 3", fabrik.pose(pose));

  EXPECT_REFUSED("joint 3", JacobianIk(skeleton, 3, {}));
  EXPECT_REFUSED("joint -1", JacobianIk(skeleton, 1, {{-1, {1, 0, 0}}}));
  EXPECT_REFUSED("cannot move the tip", JacobianIk(skeleton, 1, {{2, {1, 0, 0}}}));
  EXPECT_REFUSED("length 1", JacobianIk(skeleton, 1, {{0, {0, 0, 0}}}));
  JacobianIk solver(skeleton, 1, {{0, {1, 0, 0}}});
  EXPECT_REFUSED("does not fit", solver.approach(short_pose, {}, 1));
  EXPECT_REFUSED("target", solver.approach(pose, {nan, 0, 0}));
  EXPECT_REFUSED("does not fit", solver.prefer(pose, short_pose, 1));
  EXPECT_REFUSED("hinges", solver.turn(pose, {}));
}

TEST(Arguments, OfAConstraintGraph) {
  using Kind = ConstraintGraph::Constraint::Kind;
  const auto solve = [](ConstraintGraph::Constraint constraint, int parent = -1) {
    ConstraintGraph graph;
    graph.objects = {{parent, {}, 1.0}, {}};
    graph.constraints = {constraint};
    graph.solve();
  };
  EXPECT_REFUSED("object 5", solve({Kind::track, 0, 1}, 5));
  EXPECT_REFUSED("object -1", solve({Kind::track, -1, 1}));
  EXPECT_REFUSED("object 2", solve({Kind::track, 0, 2}));
  EXPECT_REFUSED("object 9", solve({Kind::track_roll, 0, 1, 9}));
  EXPECT_REFUSED("bone_length", solve({Kind::track, 1, 0}));
  EXPECT_REFUSED("iterations", solve({.kind = Kind::fabrik, .bone = 0, .target = 1, .iterations = -1}));
  EXPECT_REFUSED("object 0", ConstraintGraph().world(0));
}

TEST(Arguments, AConstraintUnderAFlatParentIsNoError) {
  ConstraintGraph graph;
  graph.objects = {{-1, {.stretch = scaling({1, 0, 1})}}, {0, {}, 1.0}, {-1, {{3, 0, 0}}}};
  graph.constraints = {{ConstraintGraph::Constraint::Kind::track_scale, 1, 2}};
  graph.solve();
  EXPECT_EQ(graph.world(1), graph.world(0));
}

}  // namespace
}  // namespace kinelab::sim
