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

float top_of(const Simulation& cloth) {
  return std::ranges::max(body_of(cloth).vertices, {}, &glm::vec3::y).y;
}

// How far each vertex goes in two seconds of being stepped, from the least to the most.
std::vector<float> moves_of(Simulation& cloth) {
  const Body before = body_of(cloth);
  run_steps(cloth, 120);
  EXPECT_GT(probe(cloth, "substeps_taken"), 0) << "a body that sleeps cannot move";
  const Body after = body_of(cloth);
  std::vector<float> moves;
  for (std::size_t i = 0; i < after.vertices.size(); ++i)
    moves.push_back(glm::distance(after.vertices[i], before.vertices[i]));
  std::ranges::sort(moves);
  return moves;
}

// One fold may still be settling.
void expect_rest(Simulation& cloth) {
  const std::vector<float> moves = moves_of(cloth);
  EXPECT_LT(moves[moves.size() / 2], 1e-4);
  EXPECT_LT(moves[moves.size() * 98 / 100], 2e-3);
  EXPECT_LT(probe(cloth, "mean_strain"), 0.02);
}

// It has thousands of contacts. If each search reset them, it would go thirty times as far.
TEST(Cloth, ALimpHeapDoesNotCreep) {
  Simulation heap("cloth", {{"shear", "0.005"}, {"bend", "0.005"}, {"friction", "0.7"}, {"sleep", "false"}});
  heap.apply(KeyPress{"r"});
  run_steps(heap, 270);
  const std::vector<float> moves = moves_of(heap);
  EXPECT_LT(moves[moves.size() / 2], 1e-5);
}

TEST(Cloth, FallsToUnderAThirdOfItsLiftAndComesToRest) {
  Simulation cloth("cloth", {{"sleep", "false"}});
  cloth.apply(KeyPress{"r"});
  float lift = 0;
  for (int i = 0; i < 300; ++i) {
    cloth.step();
    lift = std::max(lift, top_of(cloth));
  }
  EXPECT_GT(lift, 0.4);
  EXPECT_LT(top_of(cloth), lift / 3);
  expect_rest(cloth);
}

TEST(Cloth, SleepsAtRestAndWakesForAKeyOrASlider) {
  Simulation cloth("cloth", {{"columns", "9"}, {"rows", "9"}});
  for (const Event& event : {Event(KeyPress{"r"}), Event(Assignment{"gravity", "5"})}) {
    run_steps(cloth, 600);
    ASSERT_EQ(probe(cloth, "substeps_taken"), 0);
    cloth.apply(event);
    cloth.step();
    EXPECT_GT(probe(cloth, "substeps_taken"), 0);
  }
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
    // It can have no more energy than the pull has given it, and the changes of gravity and of the spring.
    double given = 0;  // J
    for (int press = 0; press < 2000; ++press) {
      const double before = probe(cloth, "energy");
      cloth.apply(KeyPress{key});
      given += probe(cloth, "energy") - before;
      if (press >= 60 && press <= 1990) continue;
      const float height = body_of(cloth).vertices[25 * 25 / 2].y;
      cloth.step();
      if (press < 30) given += 0.95 * (body_of(cloth).vertices[25 * 25 / 2].y - height);
      ASSERT_LE(probe(cloth, "energy"), 1.02 * given) << key << ", press " << press;
    }
    for (const char* name : {"spring", "damper", "gravity"})
      EXPECT_GE(std::get<double>(cloth.settings().named(name)), 0);
  }
  Simulation slack("cloth", {{"spring", "0"}});
  slack.apply(KeyPress{"1"});
  EXPECT_GT(std::get<double>(slack.settings().named("spring")), 0);
}

TEST(Drape, CoversTheBoxWithNoCornerThroughAndComesToRest) {
  Simulation drape("drape", {{"sleep", "false"}});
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
  Simulation drape("drape", {{"collider", "sphere"}, {"sleep", "false"}});
  ASSERT_TRUE(never_crosses(drape, 360));
  expect_rest(drape);
  for (const glm::vec3& vertex : body_of(drape).vertices)
    ASSERT_GE(glm::distance(vertex, {0, 0.25F, 0}), 0.25);
}

TEST(Drape, HangsAsBeforeAfterAPull) {
  for (const char* collider : {"box", "sphere"}) {
    Simulation drape("drape", {{"collider", collider}});
    run_steps(drape, 100);
    const double before = probe(drape, "potential_energy");
    drape.apply(KeyPress{"r"});
    run_steps(drape, 30);
    EXPECT_GT(body_of(drape).vertices[0].y, 0.5);
    run_steps(drape, 120);
    EXPECT_LT(top_of(drape), 0.52) << "it lies bunched on the " << collider;
    EXPECT_NEAR(probe(drape, "potential_energy"), before, 0.04 * before) << collider;
  }
}

// A third of its vertices are in a patch a centimetre across.
TEST(Drape, AMeshWithAPatchOfTinyTrianglesFallsLikeAnyOther) {
  Simulation drape("drape", {{"file", sample_path("fine_patch.obj")},
                             {"collider", "sphere"},
                             {"spring", "40"},
                             {"damper", "0.01"}});
  ASSERT_TRUE(never_crosses(drape, 60));
  EXPECT_LT(body_of(drape).vertices[0].y, 0.02);
  EXPECT_THAT(drape.scene().warnings(), testing::Not(testing::Contains(HasSubstr("one piece"))));
}

TEST(HangingCloth, TheWindBlowsItAlongZ) {
  const auto mean_z = [](const char* wind) {
    Simulation cloth("hanging-cloth",
                     {{"columns", "11"}, {"rows", "11"}, {"spring", "100"}, {"drag", "4"}, {"wind", wind}});
    run_steps(cloth, 180);
    return body_of(cloth).vertices[115].z + 0.5;  // the middle of the hem, from the pins
  };
  EXPECT_NEAR(mean_z("0"), 0, 0.05);
  EXPECT_GT(mean_z("3"), 0.6);
  EXPECT_LT(mean_z("-3"), -0.6);
}

TEST(Pile, StacksWithNoCrossingAndComesToRest) {
  Simulation pile("pile", {{"sleep", "false"}});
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
