#include "sim/core/curves.hpp"
#include "sim/script/bones_player.hpp"
#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

BonesFrame frame_of(const std::string& lines, double frame = 0) {
  return play_bones(BonesScript("pngs 10 10 a 20\n" + lines, "a.txt"), frame);
}

glm::dvec3 first_corner(const std::string& lines, double frame = 0) {
  return frame_of(lines + "\ntrif -1 -1 -1", frame).triangles.at(0).corners[0];
}

TEST(Curves, AutobezHasTheHandlesOfTheManual) {
  const std::vector<double> keys{3, -2, 9, 7, 27, 1};
  const std::vector<double> handles{3, -2, 1, 6.75, 9, 7, 7.75, 3, 27, 1};
  for (int f = 0; f < 30; ++f) EXPECT_NEAR(curves::auto_bezier(keys, f), curves::bezier(handles, f), 1e-12);
  EXPECT_NEAR(curves::bezier(handles, 6), (-2 + 3 * 1 + 3 * 6.75 + 7) / 8, 1e-12);
}

TEST(Bones, VariablesAndBranchesFollowTheFrame) {
  const std::string script =
      "lerp x 0 0 10 5\niflt f 4\nadd y l 1\nelse\nsin y 30\nfi\npiecewise z 7 2 8\nobject a world\nxyz x y "
      "z";
  EXPECT_TRUE(is_near(first_corner(script, 2), {1, 21, 7}));
  EXPECT_TRUE(is_near(first_corner(script, 12), {5, 0.5, 8}));
  EXPECT_TRUE(
      is_near(first_corner(as_saved_on_windows(replaced(script, "lerp", "LERP")).substr(3), 2), {1, 21, 7}));
}

TEST(Bones, TransformsActAboutTheOrigin) {
  EXPECT_TRUE(is_near(
      first_corner("object a world\norigin 1 0 0\nposition 0 0 5\neuler xyz 90 0 90\nscale 2 1 1\nxyz 2 1 0"),
      {1, 2, 6}));
}

TEST(Bones, TrackscaleLandsOnATargetThatIsDefinedLater) {
  EXPECT_TRUE(is_near(
      first_corner(
          "object t0 world\nobject a world\nposition 1 0 0\nbone 2\ntrackscale t\nxyz 0 0 2\ntrif 1 1 1\n"
          "object t world\nposition 3 4 5\nxyz 0 0 0"),
      {3, 4, 5}));
}

TEST(Bones, ACameraFollowsItsParent) {
  const BonesFrame frame =
      frame_of("object car world\nposition f 0 0\neuler xyz 0 90 0\ncamera car\nposition 0 0 2", 3);
  EXPECT_TRUE(is_near(frame.camera()[3], {5, 0, 0}));
}

TEST(Bones, FabrikReachesFromAMovingRoot) {
  const std::string script =
      "object t world\nposition 1 1 0.5\nobject cart world\nlerp x 0 0 19 1.5\nposition x 0 0\neuler xyz f 0 "
      "f\n"
      "object a cart\nbone 1\nobject b a\nposition 0 0 1\neuler xyz 20 0 0\nbone 1\nfabrik t 100\nxyz 0 0 1";
  for (const double f : {0, 9, 19}) {
    EXPECT_TRUE(is_near(first_corner(script, f), {1, 1, 0.5}, 1e-6));
    EXPECT_TRUE(is_near(frame_of(script, f).objects[4].world[3], {1.5 * f / 19, 0, 0}));
  }
}

TEST(Bones, ABadLineIsNamedWithItsCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"color 1,5 0 0", "comma"},    {"color 1 0", "color"},  {"add x nothing 1", "nothing"},
      {"object a nobody", "nobody"}, {"else", "iflt"},        {"trif 1 2 3", "vert"},
      {"euler abc 0 0 0", "abc"},    {"lerp x 1 2 3", "lerp"}};
  for (const auto& [line, cause] : cases) {
    EXPECT_THAT(error_of([line = line] { frame_of(std::string("object o world\n") + line); }),
                AllOf(StartsWith("a.txt:3: "), HasSubstr(cause)));
  }
  EXPECT_THAT(error_of([] { frame_of("object a world\nbone 1\ntrack b\nobject b a\nposition 0 0 1"); }),
              HasSubstr("cycle"));
  EXPECT_THAT(error_of([] { BonesScript("pngs 9 9 ../a 1", "a.txt"); }), StartsWith("a.txt:1: "));
  EXPECT_THAT(error_of([] { BonesScript("pngs 9 9 a 1\nheat 1 1 1", "a.txt"); }), HasSubstr("kinelab fluid"));
}

TEST(Bones, AnUnknownKeywordGetsOneWarningAndASuggestion) {
  EXPECT_THAT(BonesScript("pngs 9 9 a 1\ncolour 1 1 1\ncolour 0 0 0", "a.txt").header.warnings,
              testing::ElementsAre(AllOf(StartsWith("a.txt:2: "), HasSubstr("'color'"))));
}

}  // namespace
}  // namespace kinelab::sim
