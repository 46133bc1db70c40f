#include "tests/app/helpers.hpp"
#include "tests/support/crossings.hpp"

namespace kinelab::app {
namespace {

using namespace test;

testing::AssertionResult never_crosses(Simulation& cloth, int steps) {
  for (int i = 0; i < steps; ++i) {
    cloth.step();
    const Body body = body_of(cloth);
    if (const int count = count_crossings(body.vertices, body.triangles))
      return testing::AssertionFailure() << count << " crossings at step " << cloth.steps();
  }
  return testing::AssertionSuccess();
}

void expect_rest(Simulation& cloth) {
  const Body before = body_of(cloth);
  run_steps(cloth, 30);
  const Body after = body_of(cloth);
  for (std::size_t i = 0; i < after.vertices.size(); ++i)
    ASSERT_TRUE(is_near(after.vertices[i], before.vertices[i], 2e-3));
  EXPECT_LT(probe(cloth, "mean_strain"), 0.02);
}

TEST(Cloth, NeverCrossesItselfUnderHardRepeatedPulls) {
  Simulation cloth("cloth", {{"force", "3"}, {"force_steps", "20"}});
  for (int pull = 0; pull < 4; ++pull) {
    cloth.apply(KeyPress{"r"});
    ASSERT_TRUE(never_crosses(cloth, 70));
  }
}

TEST(Cloth, FoldsToTheSameBitsWithAnyNumberOfThreads) {
  const auto fold = [] {
    Simulation cloth("cloth");
    cloth.apply(KeyPress{"r"});
    run_steps(cloth, 60);
    return body_of(cloth).vertices;
  };
  const auto alone = with_threads(1, fold);
  for (const int threads : {2, 5}) EXPECT_TRUE(with_threads(threads, fold) == alone) << threads;
}

TEST(Cloth, WouldCrossItselfWithoutSelfCollision) {
  Simulation strip("pile", {{"self_collision", "false"}});
  EXPECT_FALSE(never_crosses(strip, 200));
}

TEST(Cloth, NeverCrossesItselfWhenACornerIsDraggedAcross) {
  Simulation cloth("cloth");
  const glm::vec3 corner(-0.5F, 0, -0.5F);
  // The corner moves in the plane that faces the first ray, which here rises along the diagonal.
  const glm::vec3 down = glm::normalize(glm::vec3(0.1F, -1, 0.1F));
  ASSERT_TRUE(cloth.apply(Grab{{corner - down, down}}));
  for (const glm::vec3 to : {glm::vec3(0.5F, 0.2F, 0.5F), {-0.5F, 0.1F, 0.5F}, {0.5F, 0.1F, -0.5F}}) {
    cloth.apply(Drag{{to - down, down}});
    ASSERT_TRUE(never_crosses(cloth, 70));
    EXPECT_TRUE(is_near(body_of(cloth).vertices[0], to, 0.1));
  }
}

// Its folds then press on the held particle from all sides.
TEST(Cloth, ComesToRestInAStillHandThatHoldsItsMiddle) {
  const glm::vec3 sight = glm::normalize(glm::vec3(0, -0.3F, -1));
  for (const float z : {-0.1F, 0.0F}) {
    Simulation cloth("cloth");
    const glm::vec3 middle(0.1F, 0, z);
    ASSERT_TRUE(cloth.apply(Grab{{middle - sight, sight}}));
    cloth.apply(Drag{{middle + glm::vec3(-0.25F, 0.35F, 0) - sight, sight}});
    ASSERT_TRUE(never_crosses(cloth, 120));
    double mean_motion = 0;  // J
    for (int i = 0; i < 120; ++i) {
      cloth.step();
      mean_motion += probe(cloth, "kinetic_energy") / 120;
    }
    EXPECT_LT(mean_motion, 0.01 * probe(cloth, "potential_energy")) << z;
  }
}

TEST(Cloth, KeysRaiseAConstantFromZeroAndNeverBlowItUp) {
  for (const char* key : {"1", "2", "3", "4", "5", "6"}) {
    Simulation cloth("cloth", {{"columns", "25"}, {"rows", "25"}});
    cloth.apply(KeyPress{"r"});
    for (int press = 0; press < 2000; ++press) {
      cloth.apply(KeyPress{key});
      if (press < 60 || press > 1990) cloth.step();
    }
    EXPECT_LT(probe(cloth, "energy"), 100) << key;
    for (const char* name : {"spring", "damper", "gravity"})
      EXPECT_GE(std::get<double>(cloth.settings().named(name)), 0);
  }
  Simulation slack("cloth", {{"spring", "0"}});
  slack.apply(KeyPress{"1"});
  EXPECT_GT(std::get<double>(slack.settings().named("spring")), 0);
}

TEST(Drape, CoversTheBoxWithNoCornerThroughAndComesToRest) {
  Simulation drape("drape");
  ASSERT_TRUE(never_crosses(drape, 360));
  expect_rest(drape);
  const Body body = body_of(drape);
  for (const glm::uvec3& t : body.triangles) {
    for (int i = 0; i < 3; ++i) {
      const glm::vec3 middle = glm::abs(body.vertices[t[i]] + body.vertices[t[(i + 1) % 3]]) / 2.0F;
      ASSERT_FALSE(middle.x < 0.2F && middle.z < 0.2F && middle.y < 0.5F);
    }
  }
  EXPECT_GT(body.vertices[body.vertices.size() / 2].y, 0.5);
}

TEST(Drape, StaysOnTheSphereAndComesToRest) {
  Simulation drape("drape", {{"collider", "sphere"}});
  ASSERT_TRUE(never_crosses(drape, 360));
  expect_rest(drape);
  for (const glm::vec3& vertex : body_of(drape).vertices)
    ASSERT_GE(glm::distance(vertex, {0, 0.25F, 0}), 0.25);
}

TEST(Pile, StacksWithNoCrossingAndComesToRest) {
  Simulation pile("pile");
  ASSERT_TRUE(never_crosses(pile, 360));
  expect_rest(pile);
  EXPECT_LT(body_of(pile).vertices[0].y, 0.3);
}

TEST(Trampoline, StopsAFastBall) {
  Simulation trampoline("trampoline", {{"balls", "1"},
                                       {"ball_mass", "0.03"},
                                       {"ball_radius", "0.03"},
                                       {"ball_speed", "60"},
                                       {"ground", "false"}});
  run_steps(trampoline, 15);
  EXPECT_GT(probe(trampoline, "ball_height"), 0.6);
}

}  // namespace
}  // namespace kinelab::app
