#include "sim/motion/loop.hpp"

#include <numbers>

#include "sim/rig/euler.hpp"
#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

constexpr glm::dvec3 y_up(0, 1, 0);

// A marker for the world's origin, hips, and a leg that swings. `place` and `swing` take a time in seconds.
Take swinger(double seconds, const std::function<Transform(double)>& place,
             const std::function<double(double)>& swing) {
  Take take{.hips = 1, .frames = static_cast<int>(60 * seconds) + 1};
  take.skeleton.add("foot",
                    take.skeleton.add("leg", take.skeleton.add("hips", take.skeleton.add("origin", -1))),
                    {{0, -1, 0}});
  take.find_pose = [=, rest = take.skeleton.rest_pose()](double frame, Pose& pose) {
    pose = rest;
    pose[1] = place(frame / 60);
    pose[2].rotation = turn_about(0, swing(frame / 60));
  };
  return take;
}

glm::dvec3 foot_in(const Take& take, double frame) {
  std::vector<glm::dmat4> world;
  forward_kinematics(take.skeleton, take.pose(frame), world);
  return position_of(world.back());
}

double stride(double time) { return 0.5 * std::sin(2 * std::numbers::pi * time / 0.85); }
Transform straight(double time) { return {{0, 1, 1.2 * time}}; }

TEST(Loop, OfAPerfectCycleCarriesOnRoundItsCircleExactly) {
  const Take take = swinger(
      3,
      [](double time) {
        return Transform{{3 - 2 * std::cos(0.7 * time), 1, 2 * std::sin(0.7 * time)},
                         turn_about(1, 0.7 * time)};
      },
      stride);
  const Take loop = looped(take, {10, 61}, y_up);
  for (const double frame : {-70.0, 0.0, 50.5, 51.0, 52.0, 700.25})
    EXPECT_TRUE(is_near(foot_in(loop, frame), foot_in(take, 10 + frame), 1e-9)) << frame;
}

TEST(Loop, FindsTheStrideAndNotTheStandingStillBeforeIt) {
  const Take take = swinger(
      4, [](double time) { return straight(std::max(time, 2.55)); },
      [](double time) { return stride(std::max(time, 2.55)); });
  const FrameRange cycle = find_cycle(take, y_up);
  EXPECT_EQ(cycle.length(), 51);
  EXPECT_GE(cycle.first, 152);
}

TEST(Loop, TakesAnAnimatorsCycleWhole) {
  EXPECT_EQ(find_cycle(swinger(1.7, straight, stride), y_up), (FrameRange{0, 102}));
}

TEST(Loop, HasNoJumpInPoseOrSpeedWhereverItIsCut) {
  const Take take = swinger(3, straight, stride);
  for (const FrameRange cycle : {FrameRange{0, 180}, {5, 80}, {30, 180}, {13, 38}}) {
    const Take loop = looped(take, cycle, y_up);
    const auto acceleration = [](const Take& of, int frame) {
      return glm::length(foot_in(of, frame + 1) - 2.0 * foot_in(of, frame) + foot_in(of, frame - 1));
    };
    for (int frame = 2 * loop.frames - 1; frame <= 2 * loop.frames + 1; ++frame)
      EXPECT_LT(acceleration(loop, frame), 1.5 * acceleration(take, 13))
          << cycle.first << " to " << cycle.last;
    EXPECT_NEAR(foot_in(loop, 4 * loop.frames + 3).z - foot_in(loop, 3).z, 1.2 * 4 * loop.frames / 60, 1e-9);
  }
}

TEST(Loop, LeavesAFigureThatOnlyLeansWhereItStands) {
  const Take take = swinger(
      1,
      [](double time) {
        return Transform{{0, std::cos(0.3 * time), std::sin(0.3 * time)}};
      },
      [](double time) { return 0.3 * time; });
  const Take loop = looped(take, {0, 60}, y_up);
  EXPECT_TRUE(is_near(foot_in(loop, 620), foot_in(loop, 20)));
}

TEST(Trim, KeepsTheFramesBetweenTwoTimes) {
  const Take take = swinger(3, straight, stride);
  const Cut part = cut(take, std::vector{0.5, 2.4}, false, y_up);
  EXPECT_EQ(part.take.frames, 115);
  EXPECT_TRUE(is_near(foot_in(part.take, 7), foot_in(take, 37)));
  EXPECT_TRUE(is_near(foot_in(part.take, 500), foot_in(take, 144)));
  EXPECT_THAT(error_of([&] { cut(take, std::vector{0.5}, false, y_up); }), HasSubstr("a start and an end"));
}

}  // namespace
}  // namespace kinelab::sim
