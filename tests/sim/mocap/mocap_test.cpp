#include "sim/io/input_file.hpp"
#include "sim/mocap/acclaim.hpp"
#include "sim/mocap/bvh.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

glm::dvec3 joint_at(const MotionClip& clip, const std::string& name, double frame) {
  std::vector<glm::dmat4> world;
  forward_kinematics(clip.skeleton, clip.pose(frame), world);
  return position_of(world.at(clip.skeleton.find(name)));
}

MotionClip leg_moved_by(const std::string& amc, const std::string& asf = sample_text("leg.asf")) {
  return read_amc(amc, "a.amc", read_asf(asf, "a.asf"));
}

TEST(Bvh, MultipliesRotationsInTheOrderOfItsChannels) {
  for (const std::string& text : {sample_text("arm.bvh"), as_saved_on_windows(sample_text("arm.bvh"))}) {
    const MotionClip clip = read_bvh(text, "a.bvh");
    EXPECT_EQ(clip.rate, 25);
    EXPECT_TRUE(is_near(joint_at(clip, "left arm.1", 2), {4, 7, 0}));
    EXPECT_TRUE(is_near(joint_at(clip, "rig:hand", 2), {3, 7, 0}));
  }
}

TEST(Bvh, BlendsTheShortWayRound) {
  EXPECT_TRUE(is_near(joint_at(read_bvh(sample_text("arm.bvh"), "a.bvh"), "left arm.1", 0.5), {-1, 5, 0}));
}

TEST(Bvh, BadFilesAreNamedWithTheLineAndTheCause) {
  const auto error = [](std::string_view from, std::string_view to) {
    return error_of([&] { read_bvh(replaced(sample_text("arm.bvh"), from, to), "a.bvh"); });
  };
  EXPECT_THAT(error("rig:hand", "hips"), AllOf(StartsWith("a.bvh:10: "), HasSubstr("hips")));
  EXPECT_THAT(error("0 0 90 90", "0"), StartsWith("a.bvh:26: "));
  EXPECT_THAT(error("Frames: 3", "Frames: 4"), AllOf(StartsWith("a.bvh:2"), HasSubstr("4")));
  EXPECT_THAT(error("Frames: 3", "Frames: 4000000000"), HasSubstr("limit"));
  EXPECT_THAT(error("2 Yrotation", "2 Wrotation"), AllOf(StartsWith("a.bvh:9: "), HasSubstr("Wrotation")));
}

TEST(Bvh, AHundredThousandFramesLoad) {
  std::string text = replaced(sample_text("arm.bvh"), "Frames: 3", "Frames: 100003");
  for (int i = 0; i < 100'000; ++i) text += std::to_string(i) + " 0 0 0 0 0 0 0\n";
  EXPECT_TRUE(is_near(joint_at(read_bvh(text, "a.bvh"), "hips", 100'002), {99'999, 0, 0}));
}

TEST(Acclaim, TurnsBonesAboutTheirOwnAxesInTheOrderOfTheirFreedoms) {
  for (const MotionClip& clip :
       {leg_moved_by(sample_text("leg.amc")), leg_moved_by(as_saved_on_windows(sample_text("leg.amc")),
                                                           as_saved_on_windows(sample_text("leg.asf")))}) {
    EXPECT_TRUE(is_near(joint_at(clip, "shin", 0), {-3, 3, 0}));
    EXPECT_TRUE(is_near(joint_at(clip, "shin", 1), {1, 1, -1}));
  }
}

TEST(Acclaim, TakesRadiansAndForcedFreedoms) {
  EXPECT_TRUE(is_near(
      joint_at(leg_moved_by(":RADIANS\n1\nroot 0 3 0 0 0 0\nthigh 1.5707963267949\nshin 0 0"), "shin", 0),
      {-3, 3, 0}));
  EXPECT_TRUE(is_near(
      joint_at(leg_moved_by(":FORCE-ALL-JOINTS-BE-3DOF\n1\nroot 0 0 0 0 0 0\nthigh 0 0 0\nshin 90 0 0"),
               "shin", 0),
      {1, -2, 0}));
}

TEST(Acclaim, BadFilesAreNamedWithTheLineAndTheCause) {
  const std::string amc = sample_text("leg.amc");
  EXPECT_THAT(error_of([&] { leg_moved_by(replaced(amc, "thigh 0", "tail 0")); }),
              AllOf(StartsWith("a.amc:10: "), HasSubstr("tail")));
  EXPECT_THAT(error_of([&] { leg_moved_by(replaced(amc, "90 45", "90")); }), StartsWith("a.amc:11: "));
  EXPECT_THAT(error_of([&] { leg_moved_by(replaced(amc, "shin 90 45\n", "")); }),
              AllOf(StartsWith("a.amc:"), HasSubstr("shin")));
  EXPECT_THAT(
      error_of([&] { leg_moved_by(amc, replaced(sample_text("leg.asf"), "name shin", "name thigh")); }),
      AllOf(StartsWith("a.asf:25: "), HasSubstr("thigh")));
}

TEST(TimeWarp, PutsTheOldPoseOnItsNewFrameAndKeepsTheEnds) {
  const TimeWarp warp("20:50,80:60", 101);
  for (const auto& [shown, source] : {std::pair{0, 0}, {25, 10}, {50, 20}, {55, 50}, {60, 80}, {100, 100}})
    EXPECT_NEAR(warp.source(shown), source, 1e-12);
  for (const char* bad : {"20", "20:200", "20:50,30:40", "a:b"})
    EXPECT_THROW(TimeWarp(bad, 101), InputError) << bad;
}

}  // namespace
}  // namespace kinelab::sim
