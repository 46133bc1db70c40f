// Things meeting things, and the World as a value.
#include <thread>

#include "sim/contact/closest.hpp"
#include "tests/sim/world/helpers.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

// A top with a rim, on a leg: concave, and open below.
TriangleMesh table() {
  TriangleMesh mesh;
  const auto add_block = [&](glm::dvec3 corner, glm::dvec3 size) {
    const Shape block = block_shape({3, 2, 3}, corner, size);
    for (const glm::uvec3& t : block.triangles)
      mesh.triangles.push_back(t + static_cast<unsigned>(mesh.positions.size()));
    mesh.positions.insert(mesh.positions.end(), block.positions.begin(), block.positions.end());
  };
  add_block({-0.25, 0.45, -0.2}, {0.5, 0.03, 0.4});
  add_block({-0.03, 0, -0.03}, {0.06, 0.45, 0.06});
  return mesh;
}

TEST(World, TwoSheetsOnATableCrossNothingAndComeToRest) {
  World world({.drag = 3});
  const ColliderId collider = world.add(ColliderDef{mesh_collider(table())});
  const BodyId lower = world.add(sheet(0.9F, 27, {0, 0.55F, 0}));
  LatticeDef turned = sheet(0.7F, 22, {0.02F, 0.65F, 0});
  turned.placement.rotation = {5, 40, 0};
  const BodyId upper = world.add(turned);
  for (int step = 0; step < 300; ++step) {
    world.step(frame);
    if (step < 90 || step % 10 == 0) {
      ASSERT_EQ(crossings_in(world, {collider}), 0) << step;
    }
  }
  // A corner may slip off an edge late.
  while (farthest_move(world, 0.5) > 1e-3) ASSERT_LT(world.time(), 15);
  const auto height_of_middle = [&](BodyId body) {
    return world.position(body, world.nearest_particle(body, {0, 0.5F, 0})).y;
  };
  EXPECT_NEAR(height_of_middle(lower), 0.483, 0.004);
  EXPECT_NEAR(height_of_middle(upper) - height_of_middle(lower), 0.006, 0.004);
  EXPECT_LT(world.position(lower, 0).y, 0.3) << "its corners hang";
  EXPECT_THAT(world.warnings(), testing::IsEmpty());
}

TEST(World, EachKindOfBodyComesToRestOnEachKindOfCollider) {
  const Shape floor = sheet_shape(5, 5, {0, 1, 0}, {2, 0, 0}, {0, 0, 2});
  // Each has its top at y = 1, and is nearly level there.
  const ColliderDef colliders[] = {{box_collider({2, 2, 2})},
                                   {sphere_collider(20), {{0, -19, 0}}},
                                   {capsule_collider({-1, -19, 0}, {1, -19, 0}, 20)},
                                   {mesh_collider({floor.positions, floor.triangles})}};
  const std::pair<BodyDef, double> bodies[] = {{BallDef{.position = {0, 1.5F, 0}, .radius = 0.05F}, 0.05},
                                               {RopeDef{.from = {-0.1F, 1.5F, 0.01F},
                                                        .to = {0.1F, 1.5F, 0},
                                                        .segments = 6,
                                                        .radius = 0.01F,
                                                        .stretch = 500},
                                                0.01},
                                               {PointsDef{.positions = {{0.05F, 1.5F, 0.02F}}}, 0.003},
                                               {sheet(0.2F, 5, {0, 1.5F, 0}), 0.003},
                                               {LatticeDef{.size = glm::vec3(0.2F),
                                                           .count = {2, 2, 2},
                                                           .material = {.spring = 2000, .damper = 3},
                                                           .placement = {{0, 1.5F, 0}}},
                                                0.003}};
  for (const ColliderDef& collider : colliders) {
    for (const auto& [body, clearance] : bodies) {
      World world;
      world.add(collider);
      const BodyId id = world.add(body);
      run(world, 1.5);
      SCOPED_TRACE(testing::Message() << "collider " << &collider - colliders << ", body " << body.index());
      EXPECT_NEAR(world.position(id, 0).y, 1 + clearance, 1.5e-3);
      EXPECT_LT(glm::length(world.velocity(id, 0)), 0.01);
    }
  }
}

TEST(World, AFastBallPassesThroughNeitherAThinWallNorARope) {
  World world({.gravity = 0, .ground = false});
  world.add(ColliderDef{mesh_collider({{{1, -1, -1}, {1, 1, -1}, {1, 0, 1}}, {{0, 1, 2}}})});
  const BodyId ball =
      world.add(BallDef{.velocity = {200, 0, 0}, .radius = 0.01F, .mass = 0.01F, .elasticity = 0.1F});
  const BodyId rope =
      world.add(RopeDef{.from = {-0.5F, -0.52F, 0}, .to = {-0.5F, 0.5F, 0}, .segments = 5, .density = 2});
  run(world, 0.2);
  EXPECT_GT(world.position(ball).x, -0.7);
  EXPECT_LT(world.position(ball).x, 1);
  EXPECT_NEAR(world.measure().momentum.x, -0.01 * 20, 1e-3);
  EXPECT_LT(world.measure(rope).momentum.x, -0.1);
}

TEST(World, ARopeThatIsLoweredCoilsWithoutPassingThroughItself) {
  World world({.drag = 4});
  RopeDef def{.segments = 60, .radius = 0.008F, .stretch = 300, .bending = 1e-5F};
  for (int i = 0; i <= 60; ++i)
    def.path.emplace_back(0.01 * std::cos(i / 3.0), 0.02 + 0.02 * i, 0.01 * std::sin(i / 3.0));
  const BodyId rope = world.add(def);
  double nearest = 1;
  for (int step = 0; step < 90; ++step) {
    world.step(frame);
    const std::vector<glm::vec3> at = positions_in(world);
    for (std::size_t i = 0; i < 60; ++i) {
      for (std::size_t j = i + 4; j < 60; ++j)
        nearest =
            std::min(nearest, closest(PairKind::edge_edge, {at[i], at[i + 1], at[j], at[j + 1]}).distance);
    }
  }
  EXPECT_LT(world.position(rope, 60).y, 0.15);
  EXPECT_NEAR(nearest, 0.016, 0.003);
}

TEST(World, AHeavyBallRestsOnClothThatLiesOnATable) {
  World world({.drag = 1});
  const ColliderId box = world.add(ColliderDef{box_collider({1, 1, 1})});
  world.add(sheet(0.5F, 21, {0, 0.5F, 0}));  // exactly on its top
  const BodyId ball = world.add(BallDef{.position = {0, 0.8F, 0}, .mass = 5});
  run(world, 1.5);
  EXPECT_NEAR(world.position(ball).y, 0.603, 0.005);
  EXPECT_LT(glm::length(world.velocity(ball)), 0.02);
  EXPECT_EQ(crossings_in(world, {box}), 0);
}

TEST(World, SaysSoWhenABodyIsPinched) {
  World world;
  world.add(ColliderDef{box_collider({1, 1, 1})});
  world.add(
      ColliderDef{.shape = box_collider({1, 1, 1}), .placement = {{0.1F, 1.1F, 0}}, .velocity = {0, -1, 0}});
  world.add(sheet(0.3F, 5, {0, 0.51F, 0}));
  run(world, 0.2);
  EXPECT_THAT(world.warnings(), testing::Contains(HasSubstr("pinched")));
}

TEST(World, SleepsAtRestAndIsWokenByWhateverActsOnIt) {
  World resting({.drag = 2, .may_sleep = true});
  const BodyId cloth = resting.add(sheet(0.3F, 7, {0, 0.05F, 0}));
  const ColliderId broom = resting.add(ColliderDef{sphere_collider(0.1F), {{-0.27F, 0.02F, 0}}});
  run(resting, 2);
  ASSERT_TRUE(resting.is_asleep());
  EXPECT_EQ(farthest_move(resting, 0.1), 0);
  EXPECT_EQ(resting.substeps_taken(), 0);

  const std::function<void(World&)> disturbances[] = {
      [&](World& w) {
        w.add(ForceDef{cloth, {0}, {0, 0.2F, 0}, w.time() + 0.1, w.time() + 0.3});
      },
      [&](World& w) {
        w.hold(cloth, 0, {0, 0.3F, 0});
      },
      [&](World& w) {
        w.change(WorldDef{.wind = {0, 8, 0}, .may_sleep = true});
      },
      [&](World& w) { w.change(WorldDef{.ground = false, .may_sleep = true}); },
      [&](World& w) {
        w.set_velocity(broom, {0.5F, 0, 0});
      },
      [&](World& w) {
        w.set_motion(cloth, 0, w.position(cloth, 0), {-3, 6, 0});
      },
      [&](World& w) {
        w.add(BallDef{.position = {0.3F, 0.05F, 0}, .velocity = {-2, 0, 0}, .radius = 0.05F});
      }};
  for (const auto& disturb : disturbances) {
    World world = resting;
    disturb(world);
    EXPECT_GT(farthest_move(world, 0.3), 2e-3) << &disturb - disturbances;
  }
}

TEST(World, AChangeOfMaterialKeepsTheMotion) {
  World world({.drag = 8, .ground = false});
  RopeDef def{.from = {0, 0, 0}, .to = {0, -1, 0}, .segments = 8, .density = 1, .stretch = 1000};
  const BodyId rope = world.add(def);
  world.add(PinDef{rope, {0}});
  run(world, 2);
  const glm::vec3 end = world.position(rope, 8);
  EXPECT_NEAR(end.y, -1 - g / 2 / 1000, 1e-4);
  def.stretch = 200;
  world.change(rope, def);
  EXPECT_EQ(world.position(rope, 8), end);
  run(world, 2);
  EXPECT_NEAR(world.position(rope, 8).y, -1 - g / 2 / 200, 1e-4);
}

TEST(World, RefusesWhatMakesNoSenseAndStaysAsItWas) {
  World world;
  const BodyId cloth = world.add(sheet(1, 4, {0, 1, 0})), ball = world.add(BallDef{.position = {0, 2, 0}});
  const ColliderId sphere = world.add(ColliderDef{sphere_collider(0.2F)});
  World untouched = world;
  const float nan = std::nanf("");
  const std::pair<const char*, std::function<void()>> mistakes[] = {
      {"rk4", [&] { world.change(WorldDef{.integrator = "rk-4"}); }},
      {"substeps", [&] { world.change(WorldDef{.substeps = -3}); }},
      {"gravity", [&] { world.change(WorldDef{.gravity = nan}); }},
      {"time step", [&] { world.step(-1); }},
      {"mass", [&] { world.change(cloth, SpringMaterial{.mass = 0}); }},
      {"SpringMaterial", [&] { world.change(ball, SpringMaterial{}); }},
      {"number of particles",
       [&] {
         world.change(cloth, sheet(1, 5, {0, 1, 0}));
       }},
      {"count",
       [&] {
         world.add(LatticeDef{.count = {0, 1, 4}});
       }},
      {"particles",
       [&] {
         world.add(LatticeDef{.size = {1, 1, 1}, .count = {9999, 9999, 9999}});
       }},
      {"scale",
       [&] {
         world.add(LatticeDef{.placement = {.scale = {1, 0, 1}}});
       }},
      {"particle 3",
       [&] {
         world.add(ClothDef{{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 3}}}});
       }},
      {"mass must have 1 or 2",
       [&] {
         world.add(PointsDef{.positions = {{0, 0, 0}, {1, 0, 0}}, .mass = {1, 2, 3}});
       }},
      {"itself",
       [&] {
         world.add(PointsDef{.positions = {{0, 0, 0}}, .springs = {{0, 0}}});
       }},
      {"different points",
       [&] {
         world.add(RopeDef{.from = {0, 0, 0}, .to = {0, 0, 0}});
       }},
      {"segments", [&] { world.add(RopeDef{.segments = 0}); }},
      {"elasticity", [&] { world.add(BallDef{.elasticity = 2}); }},
      {"velocity",
       [&] {
         world.add(BallDef{.velocity = {nan, 0, 0}});
       }},
      {"radius",
       [&] {
         world.add(ColliderDef{{.points = {{0, 0, 0}}}});
       }},
      {"point 1",
       [&] {
         world.add(ColliderDef{{.points = {{0, 0, 0}}, .segments = {{0, 1}}, .radius = 1}});
       }},
      {"same scale",
       [&] {
         world.add(ColliderDef{sphere_collider(1), {.scale = {1, 2, 1}}});
       }},
      {"must rise",
       [&] {
         world.add(ColliderDef{.shape = sphere_collider(1), .keys = {{2}, {1}}});
       }},
      {"number of points",
       [&] {
         world.change(sphere, ColliderDef{box_collider({1, 1, 1})});
       }},
      {"particle 16",
       [&] {
         world.add(PinDef{cloth, {0, 16}});
       }},
      {"collider 1",
       [&] {
         world.add(PinDef{cloth, {0}, ColliderId{1}});
       }},
      {"itself",
       [&] {
         world.add(PinDef{cloth, {0}, cloth});
       }},
      {"body 2", [&] { world.add(ForceDef{BodyId{2}}); }},
      {"particle 1",
       [&] {
         world.hold(ball, 1, {0, 0, 0});
       }},
      {"pin 0", [&] { world.force(PinId{0}); }},
      {"not a ball", [&] { world.spin(cloth); }}};
  for (const auto& [cause, mistake] : mistakes) EXPECT_THAT(error_of(mistake), HasSubstr(cause));
  run(world, 0.5);
  run(untouched, 0.5);
  EXPECT_EQ(positions_in(world), positions_in(untouched));
}

TEST(World, AnEmptyOneAndAMovedFromOneStillStep) {
  World world;
  const ColliderId sphere = world.add(ColliderDef{.shape = sphere_collider(1), .velocity = {1, 0, 0}});
  run(world, 1);
  EXPECT_TRUE(is_near(world.pose(sphere).position, {1, 0, 0}, 1e-6));
  const World other = std::move(world);
  world.step(frame);  // NOLINT(bugprone-use-after-move): that is the point
  EXPECT_NEAR(other.time() + world.time(), 1 + frame, 1e-9);
}

// Bodies of every kind, in the cells of a grid so that they start apart, and thrown at its middle.
World random_world(int seed, bool has_surroundings, std::vector<ColliderId>& colliders) {
  Random random(seed);
  const auto between = [&](double low, double high) { return static_cast<float>(random.uniform(low, high)); };
  World world({.gravity = has_surroundings ? 9.81F : 0, .ground = has_surroundings});
  const glm::vec3 middle(0, 0.9F, 0);
  for (int cell = 0; cell < 8; ++cell) {
    const glm::vec3 out = 0.3F * glm::vec3(cell & 1 ? 1 : -1, cell & 2 ? 1 : -1, cell & 4 ? 1 : -1);
    const Placement place{middle + out, random_vector(random, 180)};
    const glm::vec3 velocity = -between(2, 8) * out;
    const float friction = between(0, 1);
    const int kind = cell < 2 ? cell : static_cast<int>(between(0, 6));
    LatticeDef lattice = sheet(0.4F, static_cast<int>(between(6, 19)), place.position);
    lattice.material.friction = friction;
    lattice.placement = place;
    lattice.velocity = velocity;
    const Shape square = sheet_shape(7, 9, {0, 0, 0}, {0.4F, 0, 0}, {0, 0, 0.4F});
    if (kind == 0) world.add(lattice);
    if (kind == 1)
      world.add(ClothDef{{square.positions, square.triangles}, lattice.material, place, velocity});
    if (kind == 2)
      world.add(LatticeDef{glm::vec3(0.2F), {3, 2, 3}, {.spring = 300, .damper = 0.3F}, place, velocity});
    if (kind == 3)
      world.add(BallDef{place.position, velocity, random_vector(random, 500), between(0.03, 0.2),
                        between(0.02, 1), between(0, 1), friction});
    if (kind == 4)
      world.add(RopeDef{.from = {-0.25F, 0, 0},
                        .to = {0.25F, 0, 0},
                        .segments = 12,
                        .stretch = 200,
                        .friction = friction,
                        .placement = place,
                        .velocity = velocity});
    if (kind == 5)
      world.add(PointsDef{.positions = {{-0.1F, 0, 0}, {0.1F, 0, 0}},
                          .mass = {0.01F, 0.05F},
                          .springs = {{0, 1}},
                          .placement = place,
                          .velocity = velocity});
  }
  if (!has_surroundings) return world;
  colliders = {world.add(ColliderDef{.shape = box_collider({0.5F, 0.05F, 0.2F}),
                                     .placement = {{0, 0.2F, 0}},
                                     .spin = {0, between(-200, 200), 0}}),
               world.add(ColliderDef{.shape = mesh_collider(table()), .placement = {{0.7F, -0.3F, 0}}})};
  world.add(ColliderDef{
      .shape = sphere_collider(0.1F), .placement = {{-0.1F, 0.2F, 0.5F}}, .velocity = {0, 0.3F, 0}});
  return world;
}

class RandomWorld : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Seeded, RandomWorld, testing::Range(1, 7));

TEST_P(RandomWorld, KeepsItsMomentumAndGainsNoEnergy) {
  std::vector<ColliderId> none;
  World world = random_world(GetParam(), false, none);
  const Measures before = world.measure();
  for (int step = 0; step < 40; ++step) {
    world.step(frame);
    ASSERT_EQ(crossings_in(world), 0) << step;
  }
  const Measures after = world.measure();
  EXPECT_TRUE(
      is_near(after.momentum, before.momentum, 1e-3 * std::sqrt(2 * before.mass * before.kinetic_energy)));
  EXPECT_LT(after.kinetic_energy + after.spring_energy, 0.97 * before.kinetic_energy)
      << "they meet, and lose energy";
}

TEST_P(RandomWorld, CrossesNothingAndStaysFiniteAmongColliders) {
  std::vector<ColliderId> colliders;
  World world = random_world(GetParam(), true, colliders);
  for (int step = 0; step < 60; ++step) {
    world.step(frame);
    ASSERT_EQ(crossings_in(world, colliders), 0) << step;
  }
  for (const glm::vec3& position : positions_in(world))
    ASSERT_TRUE(glm::length(position) < 10 && position.y > -0.01F);
}

TEST_P(RandomWorld, HasTheSameBitsOnAnyThreadsAndAfterASave) {
  std::vector<ColliderId> colliders;
  World world = random_world(GetParam(), true, colliders);
  run(world, 0.3);
  World alone = world, beside = world;
  run(world, 0.2);
  alone.change(WorldDef{.threads = 1});
  std::thread other([&] { run(alone, 0.2); });
  run(beside, 0.1);
  other.join();
  const World restored = with_threads(5, [&] {
    World copy = beside;
    run(copy, 0.1);
    return copy;
  });
  EXPECT_EQ(positions_in(alone), positions_in(world));
  EXPECT_EQ(positions_in(restored), positions_in(world));
}

}  // namespace
}  // namespace kinelab::sim
