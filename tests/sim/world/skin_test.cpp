#include <numbers>

#include "sim/fabric/winding.hpp"
#include "tests/sim/world/helpers.hpp"
#include "tests/support/laboratory.hpp"

namespace kinelab::test {
namespace {

using namespace sim;

const WorldDef with_no_ground{.ground = false, .substeps = 40};

// Each point of the profile is a radius and a height, from the top down. The triangles face outward.
TriangleMesh revolved(const std::vector<glm::vec2>& profile, unsigned slices,
                      glm::vec3 center = glm::vec3(0)) {
  TriangleMesh mesh;
  for (unsigned i = 0; i < profile.size() * slices; ++i) {
    const glm::vec2 point = profile[i / slices];
    const double angle = 2 * std::numbers::pi * (i % slices) / slices;
    mesh.positions.push_back(center +
                             glm::vec3(point.x * std::sin(angle), point.y, point.x * std::cos(angle)));
    const unsigned next = i - i % slices + (i + 1) % slices;
    if (i >= slices)
      mesh.triangles.insert(mesh.triangles.end(), {{i - slices, i, next}, {i - slices, next, next - slices}});
  }
  return mesh;
}

TriangleMesh globe(float radius, glm::vec3 center = glm::vec3(0)) {
  std::vector<glm::vec2> profile;
  for (int i = 0; i <= 16; ++i)
    profile.emplace_back(radius * std::sin(std::numbers::pi * i / 16),
                         radius * std::cos(std::numbers::pi * i / 16));
  return revolved(profile, 32, center);
}

// From y = 0.1 down to -0.1.
TriangleMesh tube(float radius) {
  std::vector<glm::vec2> profile;
  for (int i = 0; i <= 10; ++i) profile.emplace_back(radius, 0.1 - 0.02 * i);
  return revolved(profile, 36);
}

void append(const TriangleMesh& part, TriangleMesh& whole) {
  for (const glm::uvec3& t : part.triangles)
    whole.triangles.push_back(t + static_cast<unsigned>(whole.positions.size()));
  whole.positions.insert(whole.positions.end(), part.positions.begin(), part.positions.end());
}

// It goes through the origin, and falls toward +x by this angle.
TriangleMesh slope(double angle) {
  const auto x = static_cast<float>(9 * std::cos(angle)), y = static_cast<float>(9 * std::sin(angle));
  return {{{-x, y, -9}, {-x, y, 9}, {x, -y, 9}, {x, -y, -9}}, {{0, 1, 2}, {0, 2, 3}}};
}

BodyId add_patch(World& world, double angle = 0, float height = 0.005F) {
  return world.add(
      FabricDef{.mesh = rectangle_of(Grain::jittered, {0.06, 0.06}, 0.01),
                .material = {.air = 0},
                .placement = {.position = {0, height, 0}, .rotation = {0, 0, -glm::degrees(angle)}}});
}

glm::dvec3 centre_velocity(const World& world) { return world.measure().momentum / world.measure().mass; }

TEST(Skin, ClothSlidesOrSticksOnItByCoulombsLaw) {
  on_every_instruction_set([] {
    for (const double angle : {0.3, 0.7}) {
      World world(with_no_ground);
      world.add(SkinDef{slope(angle), 0.32F});
      add_patch(world, angle);
      run(world, 0.1);
      const double before = length(centre_velocity(world));
      run(world, 0.2);
      const double acceleration = std::max(0.0, g * (std::sin(angle) - 0.4 * std::cos(angle)));
      EXPECT_NEAR(length(centre_velocity(world)) - before, 0.2 * acceleration, 0.01);
    }
  });
}

TEST(Skin, DragsClothAlongByFrictionUntilItKeepsUp) {
  World world(with_no_ground);
  TriangleMesh belt = slope(0);
  const SkinId skin = world.add(SkinDef{belt});
  add_patch(world);
  run(world, 0.2);
  for (int step = 1; step <= 24; ++step) {
    for (glm::vec3& point : belt.positions) point.z += frame;
    world.move(skin, belt.positions);
    world.step(frame);
    EXPECT_NEAR(centre_velocity(world).z, std::min(1.0, 0.5 * g * step * frame), 0.02);
  }
}

TEST(Skin, PushesOutWhatIsUnderItWithoutThrowingItFar) {
  World world(with_no_ground);
  world.add(SkinDef{slope(0)});
  const BodyId body = add_patch(world, 0, -0.02F);
  for (int step = 0; step < 30; ++step) {
    world.step(frame);
    ASSERT_LT(world.position(body).y, 0.05);
  }
  for (const glm::vec3& position : positions_in(world)) EXPECT_NEAR(position.y, 0.004, 5e-4);
}

TEST(Skin, HoldsUpABallAndARope) {
  World world({.ground = false});
  world.add(SkinDef{slope(0)});
  const BodyId ball = world.add(BallDef{.position = {0, 0.3F, 0}, .radius = 0.1F});
  const BodyId rope =
      world.add(RopeDef{.from = {1, 0.1F, 0}, .to = {1.5F, 0.1F, 0}, .segments = 10, .radius = 0.01F});
  run(world, 0.6);
  EXPECT_NEAR(world.position(ball).y, 0.104, 1e-3);
  EXPECT_NEAR(world.position(rope, 5).y, 0.014, 1e-3);
}

// A hand goes through a skirt to the middle of the hip, and comes back.
World after_a_hand_has_passed(int threads) {
  const auto body_with_hand_at = [](float x) {
    TriangleMesh body = globe(0.1F);
    append(globe(0.03F, {x, 0, 0}), body);
    return body;
  };
  WorldDef def = with_no_ground;
  def.threads = threads;
  World world(def);
  const SkinId skin = world.add(SkinDef{body_with_hand_at(0.25F)});
  const BodyId skirt = world.add(FabricDef{tube(0.12F)});
  world.wear(skirt, skin);
  world.add(PinDef{skirt, world.particles_within(skirt, {-1, 0.099F, -1}, {1, 1, 1}), skin});
  for (int step = 0; step < 90; ++step) {
    const double reach = std::max(0.0, std::sin(std::numbers::pi * step / 60));
    world.move(skin, body_with_hand_at(static_cast<float>(0.25 - 0.23 * reach)).positions);
    world.step(frame);
    if (step == 40) world = World(world);
  }
  return world;
}

TEST(Skin, AGarmentComesFreeOfAHandThatHasPassedThroughIt) {
  const World world = after_a_hand_has_passed(0);
  for (const glm::vec3& position : positions_in(world)) {
    ASSERT_GT(length(position), 0.1);
    ASSERT_LT(std::hypot(position.x, position.z), 0.14);
  }
  EXPECT_EQ(crossings_in(world), 0);
  EXPECT_EQ(positions_in(after_a_hand_has_passed(1)), positions_in(world));
}

TEST(Skin, PinsTurnWithIt) {
  World world(with_no_ground);
  const TriangleMesh ball = globe(0.1F);
  const SkinId skin = world.add(SkinDef{ball});
  const BodyId body = world.add(FabricDef{tube(0.12F)});
  world.add(PinDef{body, world.all_particles(body), skin});
  glm::quat turn(1, 0, 0, 0);
  for (int step = 0; step < 10; ++step) {
    turn = angleAxis(0.1F, glm::vec3(0.6, 0.8, 0)) * turn;
    std::vector<glm::vec3> points;
    for (const glm::vec3& point : ball.positions) points.push_back(turn * point);
    world.move(skin, points);
    world.step(frame);
  }
  for (std::size_t i = 0; i < world.size(body); ++i)
    ASSERT_TRUE(is_near(world.position(body, i), turn * world.shape(body).positions[i], 1e-4));
}

// The weft runs almost along the row of pins, and so can do next to nothing about its stretch. The skin
// stays clear of the next row, whose threads would lock against it.
TEST(Skin, PinsThatItDrawsApartDoNotFlingTheirNeighbours) {
  World world(with_no_ground);
  const SkinId skin = world.add(SkinDef{globe(0.08F, {0, 0.1F, 0})});
  const BodyId body = world.add(FabricDef{.mesh = tube(0.11F), .warp = {{0.03F, 1, 0}}});
  world.add(PinDef{body, world.particles_within(body, {-1, 0.099F, -1}, {1, 1, 1}), skin});
  for (int step = 1; step <= 20; ++step) {
    world.move(skin, globe(0.08F + 0.001F * static_cast<float>(step), {0, 0.1F, 0}).positions);
    world.step(frame);
    for (std::size_t i = 0; i < world.size(body); ++i) ASSERT_LT(length(world.velocity(body, i)), 1) << step;
  }
}

TEST(Skin, PinsThatItCarriesThroughEachOtherDoNotCross) {
  World world(with_no_ground);
  const auto two_balls = [](float x) {
    TriangleMesh both = globe(0.1F);
    append(globe(0.1F, {x, 0.03F, 0.01F}), both);
    return both;
  };
  const SkinId skin = world.add(SkinDef{two_balls(0.25F)});
  for (const float x : {0.0F, 0.25F}) {
    const BodyId sleeve =
        world.add(FabricDef{.mesh = tube(0.11F), .placement = {.position = {x, 0.12F * x, 0}}});
    world.add(PinDef{sleeve, world.all_particles(sleeve), skin});
  }
  for (int step = 0; step < 12; ++step) {
    world.move(skin, two_balls(0.25F - 0.005F * static_cast<float>(step)).positions);
    world.step(frame);
    ASSERT_EQ(crossings_in(world), 0) << step;
  }
}

TEST(Skin, FitsTwoLayersOverItselfWithoutCrossingThem) {
  const TriangleMesh body = globe(0.12F);
  const std::vector<TriangleMesh> fitted = fitted_over({body}, {tube(0.105F), tube(0.113F), tube(0.3F)});
  TriangleMesh both = fitted[0];
  append(fitted[1], both);
  EXPECT_GT(count_buried(tube(0.113F).positions, body.positions, body.triangles, 0.001).in_any_piece, 50);
  EXPECT_EQ(count_buried(both.positions, body.positions, body.triangles, 0).in_any_piece, 0);
  EXPECT_EQ(count_crossings(both.positions, both.triangles), 0);
  EXPECT_TRUE(is_near(fitted[2].positions[200], tube(0.3F).positions[200], 1e-5));
}

// A tube of this radius and offset is fitted round an upright limb of 4 cm.
TriangleMesh fitted_round_a_limb(float radius, float offset) {
  std::vector<glm::vec2> profile{{0, 0.2F}};
  for (int i = 0; i <= 20; ++i) profile.emplace_back(0.04F, 0.2 - 0.02 * i);
  profile.emplace_back(0, -0.2F);
  TriangleMesh sleeve = tube(radius);
  // It slants, so that its wall is on both sides of the limb's axis.
  for (glm::vec3& position : sleeve.positions) position.x += offset + 0.1F * position.y;
  return fitted_over({revolved(profile, 24)}, {sleeve})[0];
}

// How many times the tube's ring goes round the y axis.
double turns_round_the_limb(const TriangleMesh& tube, std::size_t ring) {
  double angle = 0;
  for (std::size_t i = 0; i < 36; ++i) {
    const glm::vec3 a = tube.positions[36 * ring + i], b = tube.positions[36 * ring + (i + 1) % 36];
    angle += std::atan2(cross(a, b).y, a.x * b.x + a.z * b.z);
  }
  return angle / (2 * std::numbers::pi);
}

TEST(Skin, ASleeveThatCutsThroughItsArmIsFittedRoundIt) {
  const TriangleMesh sleeve = fitted_round_a_limb(0.06F, 0.055F);
  for (std::size_t ring = 0; ring <= 10; ++ring)
    EXPECT_NEAR(turns_round_the_limb(sleeve, ring), 1, 1e-3) << ring;
  for (const glm::uvec3& t : sleeve.triangles) {
    const glm::vec3 middle = (sleeve.positions[t.x] + sleeve.positions[t.y] + sleeve.positions[t.z]) / 3.0F;
    ASSERT_GT(std::hypot(middle.x, middle.z), 0.038);
  }
  EXPECT_EQ(count_crossings(sleeve.positions, sleeve.triangles), 0);
}

TEST(Skin, ASkirtThatAnArmPressesOnIsNotFittedRoundIt) {
  const TriangleMesh skirt = fitted_round_a_limb(0.15F, 0.175F);
  for (std::size_t ring = 0; ring <= 10; ++ring)
    EXPECT_NEAR(turns_round_the_limb(skirt, ring), 0, 1e-3) << ring;
}

TEST(Untangling, PartsTwoShellsAndKeepsTheirEdges) {
  TriangleMesh tangled = tube(0.1F);
  append(revolved({{0.04F, 0.05F},
                   {0.05F, 0.03F},
                   {0.055F, 0.01F},
                   {0.055F, -0.01F},
                   {0.05F, -0.03F},
                   {0.04F, -0.05F}},
                  20, {0.135F, 0.003F, 0.01F}),
         tangled);
  ASSERT_GT(count_crossings(tangled.positions, tangled.triangles), 50);
  const TriangleMesh parted = untangled(tangled);
  EXPECT_EQ(count_crossings(parted.positions, parted.triangles), 0);
  for (const glm::uvec3& t : parted.triangles) {
    const auto edge = [&](const TriangleMesh& mesh) {
      return distance(mesh.positions[t.x], mesh.positions[t.y]);
    };
    EXPECT_NEAR(edge(parted) / edge(tangled), 1, 0.25);
    EXPECT_LT(distance(parted.positions[t.x], tangled.positions[t.x]), 0.06) << "they overlap by 0.02";
  }
}

TEST(Untangling, PartsLayersThatWeaveThroughEachOtherSoThatContactCanHoldThem) {
  TriangleMesh tangled = rectangle_of(Grain::grid_30, {0.3, 0.3}, 0.02),
               wavy = rectangle_of(Grain::jittered, {0.3, 0.3}, 0.02);
  for (glm::vec3& p : wavy.positions)
    p += glm::vec3(0.003F, 0.005F + 0.015F * std::sin(40 * p.x) * std::sin(35 * p.z), 0.004F);
  append(wavy, tangled);
  ASSERT_GT(count_crossings(tangled.positions, tangled.triangles), 200);
  World world({.substeps = 40});
  world.add(FabricDef{.mesh = untangled(tangled), .placement = {.position = {0, 0.03F, 0}}});
  run(world, 0.3);
  EXPECT_EQ(crossings_in(world), 0);
  EXPECT_THAT(world.warnings(), testing::Each(testing::Not(HasSubstr("pinched"))));
}

TEST(Untangling, GivesUpOnASoupOfTrianglesAndLeavesItAsItWas) {
  TriangleMesh soup;
  for (std::uint32_t i = 0; i < 30'000; ++i) {  // each of these crosses thousands of the others
    const auto n = static_cast<float>(i);
    soup.positions.emplace_back(std::sin(1.1F * n), std::sin(2.3F * n), std::sin(3.7F * n));
    if (i % 3 == 0) soup.triangles.emplace_back(i, i + 1, i + 2);
  }
  EXPECT_TRUE(untangled(soup).positions == soup.positions);
}

TEST(Untangling, LeavesASoundMeshAloneAndRefusesABrokenOne) {
  TriangleMesh mesh = tube(0.1F);
  append(tube(0.1001F), mesh);
  EXPECT_EQ(untangled(mesh).positions, mesh.positions);
  EXPECT_THAT(untangled({}).positions, testing::IsEmpty());
  mesh.triangles[0].x = 9999;
  EXPECT_THAT(error_of([&] { untangled(mesh); }), HasSubstr("9999"));
}

TEST(Skin, AGarmentsTrianglesAreWoundAsMostOfThemAre) {
  const TriangleMesh right = tube(0.1F);
  std::vector<glm::uvec3> mixed = right.triangles;
  for (std::size_t i = 0; i < mixed.size(); i += 3) std::swap(mixed[i].y, mixed[i].z);
  wind_alike(mixed);
  EXPECT_EQ(mixed, right.triangles);
}

TEST(Skin, RefusesWrongArguments) {
  World world;
  EXPECT_THAT(error_of([&] { world.add(SkinDef{}); }), HasSubstr("at least one triangle"));
  EXPECT_THAT(error_of([&] { world.add(SkinDef{{{{0, 0, 0}}, {{0, 0, 1}}}}); }), HasSubstr("position 1"));
  const SkinId skin = world.add(SkinDef{slope(0)});
  EXPECT_THAT(error_of([&] { world.move(skin, {}); }), HasSubstr("4 points"));
  EXPECT_THAT(error_of([&] { world.move(skin, std::vector(4, glm::vec3(NAN))); }), HasSubstr("finite"));
  EXPECT_THAT(error_of([&] { world.move(SkinId{1}, {}); }), HasSubstr("skin 1"));
  EXPECT_THAT(error_of([&] { world.wear(world.add(BallDef{}), skin); }), HasSubstr("only fabric"));
}

}  // namespace
}  // namespace kinelab::test
