#include <numbers>

#include "sim/fabric/geodesics.hpp"
#include "sim/springs/air.hpp"
#include "tests/sim/world/helpers.hpp"
#include "tests/support/laboratory.hpp"

namespace kinelab::test {
namespace {

using namespace sim;

// Without the substeps that a small world can afford, to keep these tests short.
const WorldDef in_the_air{.ground = false, .self_collision = false, .substeps = 40};

FabricDef square(FabricMaterial material = {}, double edge = 0.05) {
  return {rectangle_of(Grain::jittered, {0.4, 0.4}, edge), material};
}

PinId pin_one_side(World& world, BodyId body) {
  return world.add(PinDef{body, world.particles_within(body, {-1, -1, -1}, {1e-6F, 1, 1})});
}

TEST(Fabric, WeighsItsDensityTimesItsArea) {
  World world;
  EXPECT_NEAR(world.measure(world.add(square(fabric_named("denim")))).mass, 0.324 * 0.16, 1e-6);
}

TEST(Fabric, FallsFreelyWithoutAirHoweverItIsDamped) {
  World world(in_the_air);
  const BodyId body = world.add(square({.damping = 0.1F, .air = 0}));
  run(world, 0.5);
  EXPECT_TRUE(is_near(world.velocity(body, 7), {0, -g / 2, 0}, 2e-3));
}

TEST(Fabric, FallsFlatAtTheSpeedAtWhichTheAirCarriesIt) {
  for (const char* name : {"silk", "denim"}) {
    World world(in_the_air);
    FabricMaterial material = fabric_named(name);
    material.air = 1.3F;
    world.add(square(material));
    run(world, 0.75);
    const double terminal = std::sqrt(2 * material.density * g / (air_density * material.air));
    const Measures measures = world.measure();
    EXPECT_NEAR(-measures.momentum.y / measures.mass, terminal * std::tanh(g * 0.75 / terminal),
                0.01 * terminal);
  }
}

TEST(Fabric, KeepsItsMomentumAndNearlyAllItsSpin) {
  World world({.gravity = 0, .ground = false, .self_collision = false});
  const BodyId body = world.add(square({.damping = 0.05F, .air = 0}));
  Random random(1);
  for (std::size_t i = 0; i < world.size(body); ++i) {
    const glm::vec3 at = world.position(body, i);
    world.set_motion(body, i, at, glm::dvec3(cross({0, 3, 0}, at)) + random_vector(random, 0.1));
  }
  const auto spin = [&] {
    const glm::dvec3 drift = world.measure().momentum / world.measure().mass;
    glm::dvec3 sum(0);
    for (std::size_t i = 0; i < world.size(body); ++i)
      sum += cross(glm::dvec3(world.mass(body, i) * world.position(body, i)),
                   glm::dvec3(world.velocity(body, i)) - drift);
    return sum;
  };
  const glm::dvec3 momentum = world.measure().momentum, spin_before = spin();
  run(world, 0.5);
  EXPECT_TRUE(is_near(world.measure().momentum, momentum, 1e-4 * length(momentum)));
  EXPECT_TRUE(is_near(spin(), spin_before, 0.005 * length(spin_before)));
}

// Its pin bears its weight, and it stores half the work that gravity did in stretching it.
TEST(Fabric, HangsInBalance) {
  FabricDef def = square(fabric_named("jersey"));
  def.placement.rotation = {0, 0, -90};
  World world({.ground = false, .self_collision = false});
  const BodyId body = world.add(def);
  const PinId pin = world.add(PinDef{body, world.particles_within(body, {-1, -1e-4F, -1}, {1, 1, 1})});
  const double before = world.measure().potential_energy;
  run(world, 2);
  const Measures measures = world.measure();
  EXPECT_TRUE(is_near(world.force(pin), {0, measures.mass * g, 0}, 0.01 * measures.mass * g));
  EXPECT_NEAR(measures.spring_energy / (before - measures.potential_energy), 0.5, 0.03);
}

TEST(Fabric, RestsInTheSameShapeAtHalfTheStep) {
  const auto rested = [](double dt) {
    World world({.ground = false, .self_collision = false});
    pin_one_side(world, world.add(square({.warp = 400, .weft = 400, .bending = 5e-3F}, 0.08)));
    for (int step = 0; step < std::lround(3 / dt); ++step) world.step(dt);
    return positions_in(world);
  };
  const std::vector<glm::vec3> whole = rested(frame), half = rested(frame / 2);
  EXPECT_LT(std::ranges::min(whole, {}, [](glm::vec3 p) { return p.y; }).y, -0.2);
  for (std::size_t i = 0; i < whole.size(); ++i) EXPECT_TRUE(is_near(half[i], whole[i], 1e-3));
}

TEST(Fabric, GivesTheSameBitsWithAnyThreadsAndInACopy) {
  const auto started = [](int threads) {
    World world({.wind = {1, 0, 2}, .threads = threads});
    const BodyId body = world.add(square({}, 0.013));
    world.add(PinDef{body, {0}});
    world.hold(body, 500, {0.2F, 1, 0.2F});
    world.step(frame);
    return world;
  };
  World one = started(1), three = started(3), copy = three;
  for (World* world : {&one, &three, &copy}) world->step(frame);
  EXPECT_TRUE(positions_in(one) == positions_in(three));
  EXPECT_TRUE(positions_in(one) == positions_in(copy));
}

TEST(Fabric, SwingsAlikeOnEveryInstructionSet) {
  std::vector<glm::vec3> first;
  on_every_instruction_set([&] {
    World world(in_the_air);
    pin_one_side(world, world.add(square()));
    run(world, 0.15);
    if (first.empty()) first = positions_in(world);
    const std::vector<glm::vec3> now = positions_in(world);
    for (std::size_t i = 0; i < now.size(); ++i) EXPECT_TRUE(is_near(now[i], first[i], 1e-3));
  });
}

// Half a tube of radius r holds D/(2·r²) for each square metre, unless that is the shape that it rests in.
TEST(Fabric, KeepsItsCurvesOnlyIfItIsAsked) {
  constexpr float radius = 0.4F / std::numbers::pi_v<float>;
  FabricDef def = square({.bending = 1e-3F}, 0.025);
  for (glm::vec3& p : def.mesh.positions)
    p = {radius * std::cos(p.x / radius), radius * std::sin(p.x / radius), p.z};
  for (const bool keeps_curves : {false, true}) {
    def.keeps_curves = keeps_curves;
    World world({.gravity = 0, .ground = false, .self_collision = false});
    world.add(def);
    world.step(0);
    const double flattening = 1e-3 / (2 * radius * radius) * 0.16;
    EXPECT_NEAR(world.measure().spring_energy, keeps_curves ? 0 : flattening, 0.1 * flattening);
    const double move = farthest_move(world, 0.1);
    EXPECT_TRUE(keeps_curves ? move < 1e-4 : move > 0.02) << move;
  }
}

// In its own plane nothing can fold, so all that it gives is in wrinkles that are finer than the mesh.
TEST(Fabric, BucklesAlongTheBiasAsAlongAThread) {
  const auto squeezed = [](glm::vec3 warp) {
    World world({.gravity = 0, .ground = false, .self_collision = false, .substeps = 40});
    FabricDef def{rectangle_of(Grain::grid_0, {0.2, 0.2}, 0.025), {.damping = 0, .air = 0}, {warp}};
    const BodyId body = world.add(def);
    for (std::size_t i = 0; i < world.size(body); ++i)
      world.set_motion(body, i, def.mesh.positions[i] * glm::vec3(0.95F, 1, 1), {});
    world.step(frame);
    return world.measure();
  };
  const Measures thread = squeezed({1, 0, 0}), bias = squeezed({1, 0, 1});
  EXPECT_NEAR(bias.spring_energy / thread.spring_energy, 1, 0.25);
  EXPECT_NEAR(bias.kinetic_energy / thread.kinetic_energy, 1, 0.5);
}

TEST(Fabric, LayersRestAThicknessApart) {
  World world({.substeps = 40});
  FabricDef def = square({.thickness = 0.004F});
  def.placement.position.y = 0.003F;
  const BodyId lower = world.add(def);
  def.placement = {.position = {0.11F, 0.01F, 0.11F}, .scale = glm::vec3(0.5F)};
  const BodyId upper = world.add(def);
  run(world, 0.4);
  EXPECT_NEAR(world.position(lower, 5).y, 0.002, 2e-4);
  EXPECT_NEAR(world.position(upper, 5).y, 0.006, 4e-4);
}

TEST(Fabric, SliversNeitherSetTheStepNorTear) {
  const auto swung = [](const FabricDef& def) {
    World world({.ground = false, .self_collision = false});
    pin_one_side(world, world.add(def));
    run(world, 0.3);
    return world;
  };
  const FabricDef clean = square();
  FabricDef cut = clean;
  // A new point splits every fifth triangle, a hair from one of its edges or one of its corners.
  for (std::size_t i = 0; i < clean.mesh.triangles.size(); i += 5) {
    const glm::uvec3 t = cut.mesh.triangles[i];
    const glm::mat3 corners(cut.mesh.positions[t.x], cut.mesh.positions[t.y], cut.mesh.positions[t.z]);
    const auto added = static_cast<unsigned>(cut.mesh.positions.size());
    cut.mesh.positions.push_back(
        corners * (i % 2 == 0 ? glm::vec3(0.499F, 0.499F, 0.002F) : glm::vec3(0.996F, 0.002F, 0.002F)));
    cut.mesh.triangles[i].z = added;
    cut.mesh.triangles.insert(cut.mesh.triangles.end(), {{t.y, t.z, added}, {t.z, t.x, added}});
  }
  const World with = swung(cut), without = swung(clean);
  EXPECT_LT(with.substeps_taken(), 1.2 * without.substeps_taken());
  EXPECT_LT(with.measure().max_strain, 0.1);
  EXPECT_NEAR(with.measure().potential_energy / without.measure().potential_energy, 1, 0.03);
}

// The force of bending is held for several substeps, and must not feed the vibration of a taut sheet.
TEST(Fabric, ATautSheetComesToRest) {
  for (const float tension : {1.0F, 2.0F, 4.0F}) {  // N/m
    World world({.gravity = 0, .ground = false, .self_collision = false, .substeps = 144});
    const BodyId body = world.add(FabricDef{rectangle_of(Grain::grid_0, {0.11, 0.066}, 0.011)});
    pin_one_side(world, body);
    world.add(
        ForceDef{body, world.particles_within(body, {0.109F, -1, -1}, {1, 1, 1}), {0.066F * tension, 0, 0}});
    const std::size_t middle = world.nearest_particle(body, {0.055F, 0, 0.033F});
    world.set_motion(body, middle, world.position(body, middle), {0, 0.01F, 0});
    run(world, 1);
    const Measures measures = world.measure();
    EXPECT_LT(std::sqrt(2 * measures.kinetic_energy / measures.mass), 1e-3) << tension;
  }
}

TEST(Fabric, RowsOfSliversThatCrossDoNotSetTheStep) {
  const auto substeps_with = [](float gap) {
    FabricDef def{rectangle_of(Grain::grid_0, {0.8, 0.8}, 0.04), fabric_named("denim")};
    for (glm::vec3& p : def.mesh.positions) {
      for (float* c : {&p.x, &p.z}) *c = std::abs(*c - 0.4F) < 0.05F ? 0.4F + (*c - 0.4F) * gap / 0.04F : *c;
    }
    World world({.ground = false, .self_collision = false});
    const BodyId body = world.add(def);
    pin_one_side(world, body);
    run(world, 0.5);
    for (const Spring& edge : world.springs(body))
      EXPECT_LT(edge.rest * world.strain(body, edge), 0.1 * 0.04);
    return world.substeps_taken();
  };
  EXPECT_LE(substeps_with(2e-4F), 1.2 * substeps_with(0.04F));
}

// Jersey hangs a few centimetres lower than cotton, and must be drawn up without being thrown.
TEST(Fabric, IsNotFlungWhenItIsMadeStiffer) {
  World world({.ground = false, .self_collision = false});
  const BodyId body = world.add(FabricDef{.mesh = rectangle_of(Grain::grid_0, {1, 1}, 0.1),
                                          .material = fabric_named("jersey"),
                                          .placement = {.rotation = {90, 0, 0}}});
  world.add(PinDef{body, {world.nearest_particle(body, {0, 0, 0}), world.nearest_particle(body, {1, 0, 0})}});
  const auto height = [&] { return world.measure().potential_energy / (world.measure().mass * g); };
  run(world, 1.5);
  EXPECT_LT(height(), -0.52);
  world.change(body, fabric_named("cotton"));
  for (int i = 0; i < 60; ++i) {
    world.step(frame);
    ASSERT_LT(height(), -0.49);
  }
  EXPECT_NEAR(height(), -0.5, 0.01);
}

TEST(Fabric, DrapesOverABallWithoutCrossingAnything) {
  World world;
  FabricDef def = square(fabric_named("silk"), 0.025);
  def.placement.position = {-0.2F, 0.15F, -0.18F};
  const BodyId body = world.add(def);
  world.add(ColliderDef{sphere_collider(0.06F), {.position = {0, 0.06F, 0}}});
  for (int i = 0; i < 6; ++i) {
    run(world, 0.1);
    EXPECT_EQ(crossings_in(world), 0);
  }
  for (const glm::vec3 at : positions_in(world)) EXPECT_GT(distance(at, {0, 0.06F, 0}), 0.059F);
  EXPECT_LT(world.position(body, 0).y, 0.02);
}

TEST(Fabric, SaysWhenItHasTooFewSubsteps) {
  World world({.substeps = 1});
  world.add(square());
  world.step(frame);
  EXPECT_THAT(world.warnings(), testing::ElementsAre(HasSubstr("too few substeps")));
}

TEST(Fabric, RefusesWhatMakesNoSense) {
  const auto error_with = [](const auto& spoil) {
    FabricDef def = square();
    spoil(def);
    return error_of([&] { World().add(def); });
  };
  EXPECT_THAT(error_with([](FabricDef& def) { def.material.density = 0; }), HasSubstr("density"));
  EXPECT_THAT(error_with([](FabricDef& def) { def.material.bending = NAN; }), HasSubstr("bending"));
  EXPECT_THAT(error_with([](FabricDef& def) { def.warp = {{0, 0, 0}}; }), HasSubstr("direction"));
  EXPECT_THAT(error_with([](FabricDef& def) { def.mesh.triangles.clear(); }), HasSubstr("triangle"));
  EXPECT_THAT(error_with([](FabricDef& def) { def.mesh.positions.emplace_back(1); }),
              HasSubstr("no triangle"));
  EXPECT_THAT(error_of([] { fabric_named("denum"); }), HasSubstr("denim"));
}

TEST(Geodesics, AreStraightInAFlatSheetAndGoRoundAHole) {
  const glm::vec3 warp(1, 0, 0);
  const std::uint32_t corner = 0;
  for (const Grain grain : grains) {
    const TriangleMesh mesh = rectangle_of(grain, {1, 1}, 0.1);
    const auto ways =
        geodesics_from(FabricMesh(mesh.positions, mesh.triangles, {&warp, 1}, false), {&corner, 1});
    for (std::size_t i = 0; i < ways.size(); ++i)
      EXPECT_NEAR(ways[i].length, length(mesh.positions[i]), 0.02);
  }
  // One cell is missing, and the way to the far corner bends at a corner of it.
  TriangleMesh mesh = rectangle_of(Grain::grid_0, {3, 3}, 1);
  std::erase_if(mesh.triangles, [&](glm::uvec3 t) {
    return distance((mesh.positions[t.x] + mesh.positions[t.y] + mesh.positions[t.z]) / 3.0F,
                    {1.5F, 0, 1.5F}) < 0.4F;
  });
  const auto ways =
      geodesics_from(FabricMesh(mesh.positions, mesh.triangles, {&warp, 1}, false), {&corner, 1});
  EXPECT_NEAR(std::ranges::max(ways, {}, &Geodesic::length).length, 2 * std::sqrt(5), 0.2);
}

}  // namespace
}  // namespace kinelab::test
