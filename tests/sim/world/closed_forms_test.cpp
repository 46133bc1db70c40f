// A World against what mechanics says.
#include <numbers>

#include "tests/sim/world/helpers.hpp"

namespace kinelab::sim {
namespace {

using namespace test;
using std::numbers::pi;

const PointsDef unequal_points{.positions = {{0, 0, 0}, {1, 0.2F, 0}, {0.4F, 1, 0.3F}, {1.5F, 1, -0.5F}},
                               .velocities = {{0, 1, 0}, {0, 0, 0.5F}, {-1, 0, 0}, {0, 0, 0}},
                               .mass = {1, 2.5F, 0.4F, 0.8F},
                               .springs = {{0, 1}, {2, 1}, {0, 2}, {2, 3}},
                               .spring = {30, 12, 50, 8},
                               .damper = {0.5F, 0, 0.1F, 0.9F},
                               .rest = {0.8F, 1.3F, 1, 0.9F}};

// By the midpoint rule at a tiny step, in double precision, with a force of (1, 0, 0) N on the last point.
std::vector<glm::dvec3> plain_solution(const PointsDef& def, double drag, double seconds) {
  using Vectors = std::vector<glm::dvec3>;
  const auto accelerations = [&](const Vectors& x, const Vectors& v) {
    Vectors a;
    for (const glm::dvec3& velocity : v) a.push_back(glm::dvec3(0, -g, 0) - drag * velocity);
    a.back().x += 1 / def.mass.back();
    for (std::size_t s = 0; s < def.springs.size(); ++s) {
      const unsigned i = def.springs[s].x, j = def.springs[s].y;
      const glm::dvec3 u = normalize(x[j] - x[i]);
      const double tension =
          def.spring[s] * (distance(x[i], x[j]) - def.rest[s]) + def.damper[s] * dot(v[j] - v[i], u);
      a[i] += tension / def.mass[i] * u;
      a[j] -= tension / def.mass[j] * u;
    }
    return a;
  };
  const auto plus = [](Vectors sum, double h, const Vectors& rate) {
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += h * rate[i];
    return sum;
  };
  Vectors x(def.positions.begin(), def.positions.end()), v(def.velocities.begin(), def.velocities.end());
  constexpr double h = 1e-4;
  for (long step = 0; step < std::lround(seconds / h); ++step) {
    const Vectors half_x = plus(x, h / 2, v), half_v = plus(v, h / 2, accelerations(x, v));
    x = plus(x, h, half_v);
    v = plus(v, h, accelerations(half_x, half_v));
  }
  return x;
}

TEST(World, UnequalPointsFollowAnIndependentSolution) {
  const std::vector<glm::dvec3> wanted = plain_solution(unequal_points, 0.3, 1.5);
  const std::tuple<const char*, int, double> cases[] = {{"rk4", 2, 1e-4},
                                                        {"auto", 0, 0.015},
                                                        {"verlet", 20, 0.01},
                                                        {"implicit-euler", 100, 0.01},
                                                        {"xpbd", 100, 0.01}};
  for (const auto& [integrator, substeps, tolerance] : cases) {
    World world({.drag = 0.3F, .ground = false, .integrator = integrator, .substeps = substeps});
    const BodyId points = world.add(unequal_points);
    world.add(ForceDef{points, {3}, {1, 0, 0}});
    run(world, 1.5);
    for (std::size_t i = 0; i < wanted.size(); ++i)
      EXPECT_TRUE(is_near(world.position(points, i), wanted[i], tolerance)) << integrator;
  }
}

TEST(World, ASlackRopeHangsInItsCatenary) {
  // y = a·cosh(x/a) between x = ±1.
  constexpr double a = 0.9, density = 0.2;
  const double length = 2 * a * std::sinh(1 / a), sag = a * (std::cosh(1 / a) - 1);
  const auto depth_of_v = static_cast<float>(std::sqrt(length * length / 4 - 1));
  const RopeDef from_a_v{
      .path = {{-1, 2, 0}, {0, 2 - depth_of_v, 0}, {1, 2, 0}}, .density = density, .stretch = 4000};
  const RopeDef hung{.from = {-1, 2, 0},
                     .to = {1, 2, 0},
                     .length = static_cast<float>(length),
                     .density = density,
                     .stretch = 4000};
  for (const auto& [def, seconds] : {std::pair(from_a_v, 4.0), {hung, 2.0}}) {
    World world({.drag = 4});
    const BodyId rope = world.add(def);
    const PinId left = world.add(PinDef{rope, {0}}), right = world.add(PinDef{rope, {40}});
    run(world, seconds);
    EXPECT_NEAR(2 - world.position(rope, 20).y, sag, 0.01 * sag);
    const glm::dvec3 pull(density * g * a, density * g * length / 2, 0);
    EXPECT_TRUE(is_near(world.force(right), pull, 0.015 * glm::length(pull)));
    EXPECT_TRUE(is_near(world.force(left), pull * glm::dvec3(-1, 1, 1), 0.015 * glm::length(pull)));
  }
}

TEST(World, AStiffRopeDroopsAsACantilever) {
  World world({.drag = 10, .ground = false});
  constexpr double length = 0.5, density = 0.05, bending = 0.2, segment = length / 20;
  // The first segment is the clamp, whose middle is where the beam starts.
  const BodyId rod = world.add(RopeDef{.from = {-segment / 2, 0, 0},
                                       .to = {length - segment / 2, 0, 0},
                                       .segments = 20,
                                       .density = density,
                                       .stretch = 2000,
                                       .bending = bending});
  world.add(PinDef{rod, {0, 1}});
  EXPECT_NEAR(world.measure().spring_energy, 0, 1e-5);
  run(world, 1.5);
  const double droop = density * g * std::pow(length - segment / 2, 4) / (8 * bending);
  EXPECT_NEAR(-world.position(rod, 20).y, droop, 0.03 * droop);
}

// Two balls on a rope over a peg of radius 0.1 m, whose axis is at y = 3.
struct Atwood {
  World world{{.ground = false}};
  BodyId light, heavy;
  PinId heavy_tie;

  Atwood(float ratio, float friction) {
    constexpr float round = 0.105F, hang = 0.8F;
    world.add(ColliderDef{.shape = capsule_collider({0, 3, -1}, {0, 3, 1}, 0.1F), .friction = friction});
    RopeDef def{.path = {{-round, 3 - hang, 0}},
                .segments = 80,
                .density = 0.005F,
                .stretch = 4000,
                .friction = friction};
    for (int i = 0; i <= 24; ++i)
      def.path.emplace_back(-round * std::cos(pi * i / 24), 3 + 1.02 * round * std::sin(pi * i / 24), 0);
    def.path.emplace_back(round, 3 - hang, 0);
    const BodyId rope = world.add(def);
    light = world.add(BallDef{.position = def.path.front(), .radius = 0.05F, .mass = 0.5F});
    heavy = world.add(
        BallDef{.position = def.path.back() - glm::vec3(0, 0.05F, 0), .radius = 0.05F, .mass = 0.5F * ratio});
    world.add(PinDef{rope, {0}, light});
    heavy_tie = world.add(PinDef{rope, {80}, heavy});
  }

  // Of the two together, which the rope's stretching does not change.
  double speed() const {
    const double up = world.measure(light).momentum.y, down = -world.measure(heavy).momentum.y;
    return (up + down) / (world.mass(light, 0) + world.mass(heavy, 0));
  }
};

TEST(World, TwoBallsOverASmoothPegHaveAtwoodsAcceleration) {
  Atwood atwood(1.5F, 0);
  double tension = 0;
  for (int i = 0; i < 36; ++i) {
    atwood.world.step(frame);
    tension -= atwood.world.force(atwood.heavy_tie).y / 36;
  }
  const double acceleration = g * 0.5 / 2.5;
  EXPECT_NEAR(atwood.speed() / 0.6, acceleration, 0.03 * acceleration);
  EXPECT_NEAR(tension, 0.75 * (g - acceleration), 0.03 * tension);
}

TEST(World, ARopeOnARoughPegHoldsAsTheCapstanEquationSays) {
  constexpr float friction = 0.3F;
  const auto limit = static_cast<float>(std::exp(friction * pi));
  const auto slide = [&](float ratio) {
    Atwood capstan(ratio, friction);
    capstan.world.change(WorldDef{.drag = 8, .ground = false});
    run(capstan.world, 1.5);  // while it bounces from its slack start, it slips a little
    const float before = capstan.world.position(capstan.light).y;
    run(capstan.world, 0.5);
    return capstan.world.position(capstan.light).y - before;
  };
  EXPECT_LT(slide(0.85F * limit), 1e-3);
  EXPECT_GT(slide(1.15F * limit), 0.02);
}

double acceleration_down_a_slope(float friction, const ColliderShape& slab) {
  World world({.ground = false});
  const Placement slope{.rotation = {0, 0, -20}};
  world.add(ColliderDef{.shape = slab, .placement = slope, .friction = friction});
  const BodyId ball =
      world.add(BallDef{.position = slope.apply({-1.5F, 0.2F, 0.1F}), .radius = 0.1F, .friction = friction});
  run(world, 1.5);
  return glm::length(world.velocity(ball)) / 1.5;
}

TEST(World, ABallRollsDownARoughSlopeAndSlidesDownASmoothOne) {
  const Shape tiles = sheet_shape(30, 9, {0, 0.1F, 0}, {6, 0, 0}, {0, 0, 1});
  const double pull = g * std::sin(20 * pi / 180), press = g * std::cos(20 * pi / 180);
  for (const ColliderShape& slab :
       {box_collider({6, 0.2F, 1}), mesh_collider({tiles.positions, tiles.triangles})}) {
    EXPECT_NEAR(acceleration_down_a_slope(0.5F, slab), 5 * pull / 7, 0.005 * pull);
    EXPECT_NEAR(acceleration_down_a_slope(0.05F, slab), pull - 0.05 * press, 0.005 * pull);
  }
}

TEST(World, ASlidingBallEndsUpRollingAtFiveSeventhsOfItsSpeed) {
  World world;
  const BodyId ball = world.add(BallDef{.position = {0, 0.1F, 0}, .velocity = {2.8F, 0, 0}});
  run(world, 1);
  EXPECT_TRUE(is_near(world.velocity(ball), {2, 0, 0}, 2e-3));
  EXPECT_TRUE(is_near(glm::radians(world.spin(ball)), {0, 0, -20}, 0.02));
  EXPECT_NEAR(world.measure().kinetic_energy, 0.7 * 2 * 2, 0.01);
  const glm::quat before = world.orientation(ball);
  run(world, 0.05);
  EXPECT_NEAR(glm::angle(world.orientation(ball) * conjugate(before)), 1, 0.01);
}

TEST(World, ABallBouncesToItsElasticitySquaredOfTheHeight) {
  for (const bool is_on_a_box : {false, true}) {
    World world({.ground = !is_on_a_box});
    if (is_on_a_box) world.add(ColliderDef{box_collider({1, 1, 1}), {{0, -0.5F, 0}}});
    const BodyId ball = world.add(BallDef{.position = {0.1F, 1.1F, 0}, .elasticity = 0.8F});
    run(world, 0.6);
    EXPECT_NEAR(world.position(ball).y - 0.1 + std::pow(world.velocity(ball).y, 2) / (2 * g), 0.64, 0.01);
  }
}

TEST(World, ABallThatLandsBesideAnEdgeOfAFlatMeshGoesStraight) {
  const Shape tiles = sheet_shape(21, 21, {0, 0, 0}, {1, 0, 0}, {0, 0, 1});
  Random random(3);
  for (int drop = 0; drop < 40; ++drop) {
    World world({.ground = false});
    world.add(ColliderDef{mesh_collider({tiles.positions, tiles.triangles})});
    const BodyId ball = world.add(BallDef{.position = random_vector(random, 0.05) + glm::dvec3(0, 0.2, 0),
                                          .velocity = {0, -5, 0},
                                          .radius = 0.05F,
                                          .elasticity = drop % 2 == 0 ? 0.8F : 0});
    run(world, 0.1);
    ASSERT_LT(std::hypot(world.velocity(ball).x, world.velocity(ball).z), 0.01) << drop;
  }
}

TEST(World, AnImpactRunsThroughARowOfElasticBalls) {
  for (const float heading : {1.0F, -1.0F}) {
    World world({.gravity = 0, .ground = false});
    for (int i = 0; i < 4; ++i)
      world.add(BallDef{.position = {0.2F * static_cast<float>(i) - 0.3F, 0, 0}, .elasticity = 1});
    world.add(BallDef{.position = {-heading, 0, 0}, .velocity = {2 * heading, 0, 0}, .elasticity = 1});
    run(world, 0.5);
    for (std::uint32_t i = 0; i < 5; ++i)
      EXPECT_TRUE(
          is_near(world.velocity(BodyId{i}), {i == (heading > 0 ? 3 : 0) ? 2 * heading : 0, 0, 0}, 1e-3))
          << i;
  }
}

TEST(World, AMovingColliderDragsClothUpToFrictionTimesGravity) {
  World world({.ground = false});
  world.add(ColliderDef{.shape = box_collider({6, 0.2F, 1}),
                        .placement = {{-2, -0.1F, 0}},
                        .velocity = {2, 0, 0},
                        .friction = 0.18F});
  const BodyId cloth = world.add(sheet(0.3F, 9, {0, 0.003F, 0}));
  const auto speed = [&] { return world.measure(cloth).momentum.x / world.measure(cloth).mass; };
  run(world, 0.1);
  const double before = speed();
  run(world, 0.4);
  EXPECT_NEAR((speed() - before) / 0.4, std::sqrt(0.18 * 0.5) * g, 0.03 * 0.3 * g);
  run(world, 0.5);
  EXPECT_NEAR(speed(), 2, 0.01);
}

TEST(World, ASpinningSphereTurnsTheClothOnIt) {
  World world({.drag = 0.5F, .ground = false});
  world.add(ColliderDef{.shape = sphere_collider(0.5F), .spin = {0, 90, 0}, .friction = 1});
  const BodyId cloth = world.add(sheet(0.3F, 11, {0, 0.504F, 0}));
  run(world, 1.5);
  const glm::vec3 corner = world.position(cloth, 0);
  EXPECT_TRUE(is_near(world.velocity(cloth, 0), cross(glm::vec3(0, pi / 2, 0), corner), 0.03));
}

TEST(World, APinRidesOnItsColliderThroughTheKeysAndLetsGo) {
  World world({.ground = false});
  const ColliderId rail = world.add(ColliderDef{.shape = capsule_collider({-1, 0, 0}, {1, 0, 0}, 0.03F),
                                                .keys = {{1, {0, 1, 0}, {0, 90, 0}}}});
  LatticeDef curtain = sheet(0.4F, 21, {0, -0.2F, 0});
  curtain.placement.rotation = {90, 0, 0};
  const BodyId cloth = world.add(curtain);
  const std::vector<std::size_t> top = world.particles_within(cloth, {-1, 0, -1}, {1, 1, 1});
  ASSERT_EQ(top.size(), 21);
  const PinId pin = world.add(PinDef{cloth, top, rail, 3});
  run(world, 0.5);
  EXPECT_TRUE(
      is_near(world.position(cloth, top[0]), {-0.2 * std::sqrt(0.5), 0.5, 0.2 * std::sqrt(0.5)}, 1e-5));
  world.change(WorldDef{.drag = 8, .ground = false});
  run(world, 2.4);
  EXPECT_TRUE(is_near(world.position(cloth, top[0]), {0, 1, 0.2}, 1e-5));
  EXPECT_TRUE(is_near(world.force(pin), {0, curtain.material.mass * g, 0}, 0.005));
  EXPECT_LT(world.measure().max_strain, 0.02) << "the rail pushes on what hangs from its axis";
  run(world, 0.2);
  EXPECT_EQ(world.force(pin), glm::vec3(0));
}

TEST(World, ABodyThatAnotherIsPinnedToFeelsItsWeight) {
  World world({.drag = 6, .ground = false});
  const BodyId upper = world.add(
      RopeDef{.from = {0, 0, 0}, .to = {0, -1, 0}, .segments = 10, .density = 0.1F, .stretch = 500});
  const BodyId lower = world.add(
      RopeDef{.from = {0, -1, 0}, .to = {0, -2, 0}, .segments = 10, .density = 0.3F, .stretch = 500});
  const PinId top = world.add(PinDef{upper, {0}}), knot = world.add(PinDef{lower, {0}, upper});
  run(world, 3);
  EXPECT_TRUE(is_near(world.force(knot), {0, 0.3 * g, 0}, 0.03));
  EXPECT_TRUE(is_near(world.force(top), {0, 0.4 * g, 0}, 0.03));
}

TEST(World, AForceGivesItsImpulseWhereverTheStepsFall) {
  World world({.gravity = 0, .ground = false});
  const BodyId ball = world.add(BallDef{.mass = 2});
  world.add(ForceDef{ball, {0}, {0, 0, 6}, 0.105, 0.33});
  run(world, 0.5);
  EXPECT_TRUE(is_near(world.measure().momentum, {0, 0, 6 * 0.225}, 1e-4));
}

// A plate that faces the wind has m·v′ = ½·ρ·A·(wind − v)², so v = wind·t/(t + τ), with τ = 2m/(ρ·A·wind).
TEST(World, AFreeSheetCatchesUpWithTheWind) {
  World world({.gravity = 0, .wind = {0, 2, 0}, .ground = false});
  world.add(ClothDef{{{{0, 0, 0}, {0, 0, 1}, {2, 0, 0}}, {{0, 1, 2}}}, {.mass = 3}});
  run(world, 2);
  EXPECT_NEAR(world.measure().momentum.y / 3, 2 * 2 / (2 + 2 * 3 / (1.2 * 2)), 0.01);
}

}  // namespace
}  // namespace kinelab::sim
