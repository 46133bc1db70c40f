#include <rapidcheck.h>

#include "sim/script/springs_script.hpp"
#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

SpringsScript script_of(const std::string& lines) { return {"txts 40 30 a- 9\n" + lines, "a.txt"}; }

BallWorld after(const std::string& lines, int frames) {
  const SpringsScript script = script_of(lines);
  BallWorld world = script.start;
  for (int i = 0; i < frames; ++i) script.advance(world);
  return world;
}

TEST(SpringsScript, WritesBallsInPlaceAndCopiesTheRest) {
  const std::string lines =
      "# note\n\nradius .5\nsun 1 1 1\nBALL 1 2 3 0.25 0 0\nwall 0 1 0 9\ncolor 1 0 0\nanchor 9 9 9 0 -1 0\n";
  EXPECT_EQ(script_of(lines).scene_file(after(lines, 2), 2),
            "png 40 30 a-002.png\n# note\n\nsun 1 1 1\nsphere 1.5 2 3 0.5\ncolor 1 0 0\nsphere 9 7 9 0.5\n");
}

TEST(SpringsScript, FreeFlightIsExactForAnySubsample) {
  for (const char* n : {"1", "7", "100"}) {
    const BallWorld world =
        after(std::string("radius 1\ngravity 0 -0.1 0\nball 0 0 0 1 2 0\nsubsample ") + n, 10);
    EXPECT_TRUE(is_near(world.balls[0].position, {10, 15, 0}));
  }
}

TEST(SpringsScript, LatticesHaveTheirCounts) {
  const BallWorld tri = after("radius .01\nspringconst .1\ntri 3 0 0 0 1 0 0 0 1 0", 0);
  EXPECT_EQ(tri.balls.size(), 10);
  EXPECT_EQ(tri.links.size(), 18);
  EXPECT_TRUE(is_near(tri.balls[3].position, {1, 0, 0}));
  const BallWorld tet = after("radius .01\nspringconst .1\ntet 4 0 0 0 1 0 0 0 1 0 0 0 1", 0);
  EXPECT_EQ(tet.balls.size(), 35);
  EXPECT_EQ(tet.links.size(), 120);
}

TEST(SpringsScript, CollisionsKeepMomentumAndBounceByTheMeanElasticity) {
  const BallWorld world =
      after("radius 1\nmass 3\nball 0 0 0 0.4 0 0\nmass 1\nelasticity 0.5\nball 3 0 0 -0.2 0 0", 5);
  EXPECT_NEAR(3 * world.balls[0].velocity.x + world.balls[1].velocity.x, 1, 1e-12);
  EXPECT_NEAR(world.balls[1].velocity.x - world.balls[0].velocity.x, 0.75 * 0.6, 1e-12);
}

TEST(SpringsScript, WallsAndAnchorsBounceBalls) {
  EXPECT_TRUE(is_near(after("radius 1\nelasticity .5\nwall 0 4 0 0\nball 0 2 0 1 -1 0", 3).balls[0].velocity,
                      {1, 0.5, 0}));
  EXPECT_TRUE(
      is_near(after("radius 1\nball 0 0 0 0 0 0\nanchor -3 0 0 .3 0 0", 6).balls[0].velocity, {0.6, 0, 0}));
}

TEST(SpringsScript, BadLinesAndUnstableSpringsAreNamed) {
  EXPECT_THAT(error_of([] { script_of("ball 0 0 0 0 0 0"); }),
              AllOf(StartsWith("a.txt:2: "), HasSubstr("radius")));
  EXPECT_THAT(error_of([] { script_of("wall 0 0 0 1"); }),
              AllOf(StartsWith("a.txt:2: "), HasSubstr("normal")));
  EXPECT_THAT(error_of([] { script_of("radius 1\ntet 99999 0 0 0 1 0 0 0 1 0 0 0 1"); }), HasSubstr("limit"));
  EXPECT_EQ(script_of("radius .1\nspringconst 2\ntri 1 0 0 0 1 0 0 0 1 0").header.warnings.size(), 1);
}

TEST(BallWorld, TheBroadPhaseGivesTheAllPairsResult) {
  EXPECT_TRUE(rc::check([](std::uint8_t count, std::uint32_t seed) {
    Random random(seed);
    BallWorld world;
    for (int i = 0; i < count; ++i) {
      (i % 8 == 7 ? world.anchors : world.balls)
          .push_back({random_vector(random, 4), random_vector(random), std::exp(random.uniform(-3, 0.7)),
                      random.uniform(0.1, 5), random.uniform()});
    }
    BallWorld plain = world;
    for (int update = 0; update < 3; ++update) {
      world.update(0.5);
      for (auto* group : {&plain.balls, &plain.anchors}) {
        for (auto& ball : *group) ball.position += 0.5 * ball.velocity;
      }
      for (auto a = plain.balls.begin(); a != plain.balls.end(); ++a) {
        for (auto b = a + 1; b != plain.balls.end(); ++b) collide_balls(*a, *b);
      }
      for (auto& ball : plain.balls) {
        for (const auto& anchor : plain.anchors) collide_with_anchor(ball, anchor);
      }
    }
    for (std::size_t i = 0; i < plain.balls.size(); ++i)
      RC_ASSERT(bool{world.balls[i].position == plain.balls[i].position});
  }));
}

}  // namespace
}  // namespace kinelab::sim
