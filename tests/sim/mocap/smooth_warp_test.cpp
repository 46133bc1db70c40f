#include "sim/mocap/smooth_warp.hpp"

#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

double speed(const SmoothWarp& warp, double from, double to) {
  return (warp.source(to) - warp.source(from)) / (to - from);
}

TEST(SmoothWarp, MeetsItsKeysWithNoJumpInSpeed) {
  const SmoothWarp warp("200:100,250:300", 481);
  EXPECT_EQ(warp.frames(), 481);
  for (const auto& [shown, source] : {std::pair{0, 0}, {100, 200}, {300, 250}, {480, 480}})
    EXPECT_NEAR(warp.source(shown), source, 1e-9);
  for (const double key : {100, 300})
    EXPECT_NEAR(speed(warp, key - 1e-4, key), speed(warp, key, key + 1e-4), 1e-4);
}

TEST(SmoothWarp, NeverStopsOrTurnsBackHoweverUneven) {
  for (const char* text : {"1:99", "99:1", "10:1,11:60,90:61,91:99", "50:2,end:1000"}) {
    const SmoothWarp warp(text, 101);
    for (int i = 0; i < 10 * (warp.frames() - 1); ++i)
      ASSERT_GT(speed(warp, i / 10.0, (i + 1) / 10.0), 0) << text;
  }
}

TEST(SmoothWarp, ChangesTheLength) {
  for (const char* text : {"end:600", "300:600"}) {
    const SmoothWarp half_speed(text, 301);
    EXPECT_EQ(half_speed.frames(), 601);
    EXPECT_NEAR(half_speed.source(123), 61.5, 1e-9);
  }
  EXPECT_EQ(SmoothWarp("120:60,end:240", 301).frames(), 241);
  const SmoothWarp grown("120:400", 301);
  EXPECT_EQ(grown.frames(), 581);
  EXPECT_NEAR(grown.source(400), 120, 1e-9);
  EXPECT_NEAR(grown.source(580), 300, 1e-9);
}

TEST(SmoothWarp, RefusesWhatIsNoWarp) {
  for (const char* none : {"", "0:0", "40:40,end:100"})
    EXPECT_FALSE(SmoothWarp(none, 101).changes_anything());
  EXPECT_EQ(SmoothWarp("", 1).frames(), 1);
  for (const char* bad : {"20", "0:5", "5:0", "101:50", "20:50,30:40", "50:200,end:150", "end:9,100:12",
                          "end:1e12", "5:1e-320", "a:3"})
    EXPECT_THROW(SmoothWarp(bad, 101), InputError) << bad;
}

}  // namespace
}  // namespace kinelab::sim
