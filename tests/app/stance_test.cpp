#include "sim/mocap/stance.hpp"

#include "app/gallery/mocap/edited_clip.hpp"
#include "app/gallery/mocap/walker.hpp"
#include "app/gallery/up_axis.hpp"
#include "sim/mocap/bvh.hpp"
#include "sim/rig/euler.hpp"
#include "tests/app/helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;

// A few frames of the clip, turned, scaled and moved at the root, so that its rest pose gives no hint.
std::string resaved(const sim::MotionClip& clip, const glm::dquat& turn, double scale, glm::dvec3 shift) {
  sim::Skeleton skeleton = clip.skeleton;
  const auto resize = [&](sim::Transform& joint) {
    joint.translation *= scale;
    joint.origin *= scale;
  };
  for (sim::Joint& joint : skeleton.joints) resize(joint.rest);
  return sim::write_bvh(skeleton, 8, 30, [&](int frame) {
    sim::Pose pose = clip.pose(std::floor((frame + 0.5) * clip.frames / 8));
    std::ranges::for_each(pose, resize);
    pose[0] = {turn * pose[0].translation + shift, turn * pose[0].rotation};
    return pose;
  });
}

void expect_upright_and_in_view(const Simulation& mocap) {
  render::DrawList list;
  mocap.scene().draw(mocap.settings(), list);
  const Framing framing = mocap.scene().framing(mocap.settings());
  render::Bounds bounds;
  for (const render::Bone& bone : list.bones) {
    bounds.add(bone.to);
    EXPECT_LT(glm::distance(bone.to, framing.center), 1.1 * framing.radius);
  }
  EXPECT_NEAR(bounds.low.y, 0, 0.25);
  EXPECT_NEAR(bounds.high.y, 1.7, 0.35);
  EXPECT_LT(glm::length(framing.center), 60);
}

void expect_upright_from_any_frame(const sim::MotionClip& clip, std::string_view own_up) {
  const TemporaryFolder folder;
  EXPECT_EQ(guess_up(clip), own_up);
  for (const std::string_view up : {"y", "z", "x", "-y", "-z", "-x"}) {
    for (const double far : {0.0, 1e5}) {
      SCOPED_TRACE(std::string(up) + " is up, and the distance is " + std::to_string(far));
      const std::string text =
          resaved(clip, glm::quat_cast(glm::transpose(upright_turn(up)) * upright_turn(own_up)), 0.01,
                  far * glm::dvec3(1, -2, 3));
      EXPECT_EQ(guess_up(sim::read_bvh(text, "a")), up);
      expect_upright_and_in_view(Simulation("mocap", {{"file", folder.write("a.bvh", text)}}));
    }
  }
}

TEST(Stance, AWalkStandsUprightFromAnyFrame) { expect_upright_from_any_frame(walker_clip(), "y"); }

TEST(Stance, RealClipsStandUprightFromAnyFrame) {
  SKIP_WITHOUT_REFERENCE_FILES();
  for (const std::string& name : file_names(reference_path("mocap"))) {
    if (!name.ends_with(".bvh") && !name.ends_with(".amc")) continue;
    SCOPED_TRACE(name);
    const Simulation mocap("mocap", {{"file", reference_path("mocap/" + name)}});
    expect_upright_and_in_view(mocap);
    const bool has_z_up =
        name.starts_with("makehuman") || name.starts_with("fair") || name.starts_with("mixed");
    expect_upright_from_any_frame(load_motion(reference_path("mocap/" + name), ""), has_z_up ? "z" : "y");
  }
}

TEST(Stance, AFigureThatLiesOnTheFloorStaysLying) {
  const sim::Skeleton skeleton = walker_clip().skeleton;
  sim::Pose pose = skeleton.rest_pose();
  pose[0] = {{30, 8, 200}, sim::turn_about(0, glm::radians(-90.0))};
  EXPECT_EQ(guess_up(sim::read_bvh(sim::write_bvh(skeleton, 2, 30, [&](int) { return pose; }), "a")), "y");
}

TEST(Stance, UpTurnsThePictureAndNotTheNumbers) {
  const Simulation plain("mocap"), turned("mocap", {{"up", "-x"}});
  EXPECT_NE(fingerprint(plain), fingerprint(turned));
  EXPECT_EQ(plain.joints()[3].position, turned.joints()[3].position);
  EXPECT_TRUE(plain.bvh() == turned.bvh());
}

TEST(SavedBvh, HasTheFramesAndTheRateOfTheRun) {
  const TemporaryFolder folder;
  const auto saved = [&](std::vector<std::string> options) {
    options.insert(options.begin(), {"run", sample_path("arm.bvh"), "--bvh", folder / "a.bvh"});
    EXPECT_TRUE(runs(options));
    return sim::read_bvh(sim::read_file(folder / "a.bvh"), "a.bvh");
  };
  EXPECT_EQ(saved({}).frames, 3);
  EXPECT_EQ(saved({"--frames", "2"}).frames, 2);
  EXPECT_EQ(saved({"--frames", "7", "--fps", "10"}).frames, 7);
  const sim::MotionClip fine = saved({"--fps", "50"});
  EXPECT_EQ(fine.frames, 5);
  EXPECT_DOUBLE_EQ(fine.rate, 50);
  EXPECT_TRUE(is_near(sample_places(fine)[1][fine.skeleton.find("left arm.1")], {-1, 5, 0}));
}

}  // namespace
}  // namespace kinelab::app
