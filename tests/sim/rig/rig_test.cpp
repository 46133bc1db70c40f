#include "sim/rig/aim.hpp"
#include "sim/rig/euler.hpp"
#include "sim/rig/fabrik.hpp"
#include "sim/rig/jacobian.hpp"
#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

glm::dquat random_rotation(Random& random, double reach = 3) {
  return euler_rotation({0, 1, 2}, random_vector(random, reach));
}
glm::dvec3 tip_of(const Transform& bone, double length) {
  return bone.matrix() * glm::dvec4(0, 0, length, 1);
}

// Five bones of 1 m and a tip, bent at random.
struct Chain {
  explicit Chain(Random& random) {
    for (int i = 0; i <= 5; ++i) skeleton.add("", i - 1, {{0, i > 0, 0}, random_rotation(random, 0.9)});
    for (int i = 0; i < 15; ++i) hinges.push_back({i / 3, unit_axis(i % 3)});
    pose = skeleton.rest_pose();
  }
  Skeleton skeleton;
  std::vector<Hinge> hinges;
  Pose pose;
};

TEST(Aim, TipsLandOnTargetsAndStretchKeepsTheVolume) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const double length = trial % 2 == 0 ? 1.5 : -0.7;
    const Transform start{random_vector(random), random_rotation(random), scaling({2, 0.5, 1.3})};
    const glm::dvec3 target = random_vector(random, 4);
    Transform tracked = start, scaled = start, stretched = start;
    track(tracked, length, target);
    track_scale(scaled, length, target, false);
    track_scale(stretched, length, target, true);
    const glm::dvec3 toward = glm::normalize(target - start.translation);
    EXPECT_TRUE(is_near(tip_of(tracked, length), start.translation + 1.3 * std::abs(length) * toward));
    EXPECT_TRUE(is_near(tip_of(scaled, length), target));
    EXPECT_TRUE(is_near(tip_of(stretched, length), target));
    EXPECT_NEAR(glm::determinant(stretched.matrix()), 1.3, 1e-9);
    EXPECT_NEAR(glm::length(scaled.matrix()[0]), 2, 1e-9);
  }
}

TEST(Aim, RollBringsTheAxisNearestToItsPoint) {
  Transform bone;
  track_roll(bone, 1, {3, 0, 0}, {0, -1, 0}, {5, 0, 2});
  EXPECT_TRUE(is_near(tip_of(bone, 1), {1, 0, 0}));
  EXPECT_TRUE(is_near(bone.rotation * glm::dvec3(0, -1, 0), {0, 0, 1}));
}

TEST(Aim, EveryDegeneratePoseIsFinite) {
  for (const double length : {0.0, 1.0}) {
    for (const glm::dvec3 target : {glm::dvec3(0), {0, 0, -1}, {0, 0, 1}, {0, 1, 0}, {0, 0, 1e100}}) {
      std::vector<Transform> bones(5);
      track(bones[0], length, target);
      track_roll(bones[1], length, target, {0, 1, 0}, target);
      track_scale(bones[2], length, target, true);
      const std::span chain = std::span(bones).last(2);
      chain[1].translation.z = length;
      Fabrik solver(glm::dmat4(1), chain, {0, 0, length});
      solver.iterate(target);
      solver.pose(chain);
      for (const Transform& bone : bones)
        EXPECT_TRUE(std::isfinite(glm::length(bone.matrix() * glm::dvec4(1))));
    }
  }
}

TEST(Fabrik, ReachesAndKeepsTheBonesLengths) {
  Random random(2);
  for (int trial = 0; trial < 50; ++trial) {
    Chain chain(random);
    const glm::dvec3 target = random_vector(random, 2.5);
    const std::span bones = std::span(chain.pose).first(5);
    Fabrik solver(glm::dmat4(1), bones, {0, 1, 0});
    for (int i = 0; i < 200; ++i) solver.iterate(target);
    solver.pose(bones);
    std::vector<glm::dmat4> world;
    forward_kinematics(chain.skeleton, chain.pose, world);
    EXPECT_TRUE(is_near(position_of(world[0]), {0, 0, 0}));
    EXPECT_TRUE(is_near(position_of(world[5]), target, 1e-6));
    for (int i = 0; i < 5; ++i) EXPECT_NEAR(glm::distance(world[i][3], world[i + 1][3]), 1, 1e-9);
  }
}

TEST(Jacobian, MatchesFiniteDifferences) {
  Random random(3);
  const Chain chain(random);
  JacobianIk solver(chain.skeleton, 5, chain.hinges);
  const std::vector<glm::dvec3> columns = solver.jacobian(chain.pose);
  for (std::size_t hinge = 0; hinge < 15; ++hinge) {
    const auto tip_at = [&](double angle) {
      Pose pose = chain.pose;
      pose[hinge / 3].rotation *= turn_about(static_cast<int>(hinge % 3), angle);
      return solver.tip(pose);
    };
    EXPECT_TRUE(is_near(columns[hinge], (tip_at(1e-5) - tip_at(-1e-5)) / 2e-5, 1e-7));
  }
}

TEST(Jacobian, TheNullSpaceTermMovesTheJointsAndNotTheTip) {
  Random random(4);
  Chain chain(random);
  JacobianIk solver(chain.skeleton, 5, chain.hinges);
  const Pose before = chain.pose;
  solver.prefer(chain.pose, Chain(random).pose, 1e-3);
  EXPECT_GT(glm::length(rotation_vector(glm::conjugate(before[2].rotation) * chain.pose[2].rotation)), 2e-4);
  EXPECT_TRUE(is_near(solver.tip(chain.pose), solver.tip(before), 1e-5));
}

}  // namespace
}  // namespace kinelab::sim
