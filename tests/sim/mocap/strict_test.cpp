// Nothing in a clip, and no argument, is passed over in silence.
#include <cmath>

#include "sim/io/input_file.hpp"
#include "sim/mocap/acclaim.hpp"
#include "sim/mocap/bvh.hpp"
#include "sim/mocap/limb.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"

namespace kinelab::sim {
namespace {

using namespace test;
using testing::ElementsAre;

MotionClip leg(const std::string& asf = sample_text("leg.asf"),
               const std::string& amc = sample_text("leg.amc")) {
  return read_amc(amc, "a.amc", read_asf(asf, "a.asf"));
}

std::vector<glm::dmat4> world_at(const MotionClip& clip, int frame) {
  std::vector<glm::dmat4> world;
  forward_kinematics(clip.skeleton, clip.pose(frame), world);
  return world;
}

struct Fault {
  std::string from, to, place, cause;
};

TEST(Asf, NamesEachUnknownWordWithItsLine) {
  for (const Fault& fault : std::vector<Fault>{{"length 2", "lenght 2", "18", "did you mean 'length'"},
                                               {"orientation", "orientaton", "12", "'orientaton'"},
                                               {"position 0 0 0", "length 1", "11", "'length'"},
                                               {"id 1", "position 0 0 1", "15", "'position'"},
                                               {"angle deg", "angel rad", "7", "'angel'"},
                                               {":units", ":unit", "4", "':unit'"},
                                               {":units", "units", "4", "'units'"},
                                               {":root", ":root order", "8", "'order'"},
                                               {"name thigh", "name thigh bone", "16", "'bone'"},
                                               {"length 2", "length 2 dof rx", "18", "'dof'"},
                                               {"length 2", "length 2,5", "18", "comma"},
                                               {"id 1", "length 3", "18", "second"},
                                               {"0 90 0 XYZ", "0 90 0 XYW", "19", "'XYW'"},
                                               {"(-20 20)", "(-20 20) dof", "21", "'dof'"},
                                               {"(-20 20)", "(-20 20)\n dfo rx", "22", "'dfo'"}}) {
    EXPECT_THAT(error_of([&] { leg(replaced(sample_text("leg.asf"), fault.from, fault.to)); }),
                AllOf(StartsWith("a.asf:" + fault.place + ": "), HasSubstr(fault.cause)));
  }
  EXPECT_THAT(leg(replaced(sample_text("leg.asf"), "length 2", "")).warnings,
              ElementsAre(HasSubstr("no length")));
}

TEST(Asf, ReadsTheFormatsRarerWordsAndCommasAndPastedSpaces) {
  for (const auto& [from, to] : std::vector<std::pair<std::string, std::string>>{
           {"id 1", "id 1\n bodymass 2.5\n cofmass 1"},
           {":root", ":documentation\n any words at all\n:skin a.obj\n b.obj\n:root"},
           {"(-20 20)", "(-inf, inf)\n ( -1 1 )\n -2 2"},
           {"direction 0 -1 0", "direction 0, -1, 0"},
           {"0 90 0 XYZ", "0,90,0,XYZ"},
           {"0 90 0 XYZ", "0 , 90 , 0 , XYZ"},
           {"rz rx", "rz, rx"},
           {"thigh shin", "thigh, shin"},
           {"0 -1 0", "(0 -1 0)"},
           {"length 2", "length\u00A02"},
           {"length 2", "length\xA0 2"},
           {"dof rx", "\u200Bdof\u202Frx\u3000"}}) {
    EXPECT_EQ(world_at(leg(replaced(sample_text("leg.asf"), from, to)), 1), world_at(leg(), 1)) << to;
  }
}

TEST(Amc, NamesEachUnknownWordWithItsLine) {
  const auto changed = [](const std::string& from, const std::string& to) {
    return leg(sample_text("leg.asf"), replaced(sample_text("leg.amc"), from, to));
  };
  for (const Fault& fault : std::vector<Fault>{{":DEGREES", ":RADIAN", "3", "':radians'"},
                                               {":DEGREES", ":DEGREES 1", "3", "'1'"},
                                               {":DEGREES", ":SAMPLES-PER-SECOND -60", "3", "0.001"},
                                               {"\n2", "\n:FORCE-ALL-JOINTS-BE-3DOF\n2", "8", "before"},
                                               {"thigh 90", "thigh 90,5", "6", "comma"},
                                               {"90 45", "90-45", "11", "'90-45'"}}) {
    EXPECT_THAT(error_of([&] { changed(fault.from, fault.to); }),
                AllOf(StartsWith("a.amc:" + fault.place + ": "), HasSubstr(fault.cause)));
  }
  EXPECT_EQ(changed("90 45", "90, 45").values, leg().values);
  EXPECT_EQ(changed(":DEGREES", ":ASF-FILE leg.asf\n:SAMPLES-PER-SECOND 60").rate, 60);
  EXPECT_THAT(changed("\n2", "\n7").warnings, ElementsAre(StartsWith("a.amc:8: frame 7 follows frame 1")));
}

TEST(Bvh, NamesGluedNumbersAndTakesCommasBetweenNumbers) {
  const std::string glued = sample_text("glued.bvh");
  EXPECT_THAT(error_of([&] { read_bvh(glued, "a"); }), AllOf(StartsWith("a:20: "), HasSubstr("'0.0-90.0'")));
  const std::string good = replaced(glued, "0.0-90.0", "0.0 -90.0");
  EXPECT_EQ(world_at(read_bvh(replaced(replaced(glued, "0.0-", "0.0,-"), "0 1 0", "0, 1,0"), "a"), 1),
            world_at(read_bvh(good, "a"), 1));
  for (const auto& [from, to] : {std::pair{"-90.0", "-90,0"}, {"0 1 0", "0,0 1,0 0,0"}})
    EXPECT_THAT(error_of([&, a = from, b = to] { read_bvh(replaced(good, a, b), "a"); }), HasSubstr("comma"));
  EXPECT_THAT(error_of([&] { read_bvh(replaced(good, "0.04", "0.04 7"), "a"); }), StartsWith("a:18: "));
}

MotionClip through_bvh(const MotionClip& clip) {
  return read_bvh(write_bvh(clip.skeleton, clip.frames, clip.rate, [&](int f) { return clip.pose(f); }), "a");
}

TEST(Bvh, WrittenFromAnAsfHasEachJointAtTheNearEndOfItsBone) {
  const MotionClip stretching = leg(replaced(sample_text("leg.asf"), "dof rz rx", "dof rz l"),
                                    replaced(sample_text("leg.amc"), "shin 0 0", "shin 0 1"));
  for (const MotionClip& acclaim : {leg(), stretching}) {
    const MotionClip bvh = through_bvh(acclaim);
    ASSERT_EQ(bvh.skeleton.find("shin"), 2);
    for (const int frame : {0, 1}) {
      const std::vector<glm::dmat4> far = world_at(acclaim, frame), near = world_at(bvh, frame);
      for (const int bone : {1, 2}) {
        EXPECT_TRUE(is_near(near[bone][3], far[bone - 1][3]));
        EXPECT_TRUE(is_near(near[bone + 1][3], far[bone][3]));
        for (const int axis : {0, 1}) EXPECT_TRUE(is_near(near[bone][axis], far[bone][axis]));
      }
    }
  }
  EXPECT_EQ(through_bvh(leg()).channels.size(), 6 + 3 + 3);
}

TEST(MocapArguments, ThatMakeNoSenseThrow) {
  const MotionClip clip = leg();
  const double nan = std::nan("");
  Pose pose = clip.pose(0), short_pose(1);
  EXPECT_THROW(MotionClip().pose(0), InputError);
  EXPECT_THROW(clip.pose(nan), InputError);
  EXPECT_THROW(clip.find_pose(0, std::vector<double>(2), pose), InputError);
  MotionClip broken = clip;
  broken.frames = 9;
  EXPECT_THROW(broken.pose(8), InputError);
  broken = clip;
  broken.channels[0].joint = 9;
  EXPECT_THROW(broken.add_rest_frame(), InputError);
  EXPECT_THROW(TimeWarp("", -1), InputError);
  EXPECT_THROW(TimeWarp("2:3", 9).source(nan), InputError);

  for (const int joint : {-1, 3}) {
    EXPECT_THROW(limb_of(clip, joint), InputError);
    EXPECT_THROW(displace(clip.skeleton, joint, limb_of(clip, 2), {0, 1, 0}, pose), InputError);
    EXPECT_THROW(displace(clip.skeleton, 2, {{joint, {1, 0, 0}}}, {0, 1, 0}, pose), InputError);
  }
  EXPECT_THROW(displace(clip.skeleton, 2, {}, {0, 1, 0}, pose), InputError);
  EXPECT_THROW(displace(clip.skeleton, 2, limb_of(clip, 2), {0, nan, 0}, pose), InputError);
  EXPECT_THROW(displace(clip.skeleton, 2, limb_of(clip, 2), {0, 1, 0}, short_pose), InputError);

  EXPECT_THROW(rest_clip(AcclaimSkeleton{clip.skeleton}), InputError);
  EXPECT_THROW(read_amc(sample_text("leg.amc"), "a", AcclaimSkeleton{clip.skeleton}), InputError);

  const auto pose_of = [&](int frame) { return clip.pose(frame); };
  EXPECT_THROW(write_bvh({}, 1, 30, pose_of), InputError);
  EXPECT_THROW(write_bvh(clip.skeleton, -1, 30, pose_of), InputError);
  EXPECT_THROW(write_bvh(clip.skeleton, 1, 0, pose_of), InputError);
  EXPECT_THROW(write_bvh(clip.skeleton, 1, 30, nullptr), InputError);
  EXPECT_THROW(write_bvh(clip.skeleton, 1, 30, [&](int) { return short_pose; }), InputError);
  for (const char* name : {"", "shin", "two\nlines"}) {
    Skeleton skeleton = clip.skeleton;
    skeleton.joints[1].name = name;
    EXPECT_THROW(write_bvh(skeleton, 1, 30, pose_of), InputError) << name;
  }
}

}  // namespace
}  // namespace kinelab::sim
