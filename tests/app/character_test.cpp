#include <fmt/core.h>

#include "app/simulation/target.hpp"
#include "render/context.hpp"
#include "render/renderer.hpp"
#include "tests/app/helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;

std::map<std::string, glm::dvec3> joints_at(Simulation& simulation, int frame) {
  simulation.sample(frame * simulation.dt());
  std::map<std::string, glm::dvec3> joints;
  for (const JointPosition& joint : simulation.joints()) joints[joint.name] = joint.position;
  return joints;
}

TEST(Ik, AStraightChainBendsToATargetOnItsAxisAndStretchesToOneBeyond) {
  for (const char* solver : {"fabrik", "jacobian"}) {
    Simulation near("ik", {{"solver", solver}, {"target_x", "0"}, {"target_y", "3"}});
    run_steps(near, 60);
    EXPECT_LT(probe(near, "distance"), 1e-4) << solver;
    Simulation far("ik", {{"solver", solver}, {"target_x", "8"}, {"target_y", "6"}});
    run_steps(far, 120);
    for (int i = 0; i < 10; ++i, far.step()) EXPECT_NEAR(probe(far, "distance"), 5, 0.01) << solver;
  }
}

TEST(Ik, LimitsBoundEachBend) {
  for (const char* solver : {"fabrik", "jacobian"}) {
    Simulation ik("ik", {{"solver", solver}, {"target_x", "1"}, {"limits", "true"}, {"max_bend", "0.5"}});
    run_steps(ik, 60);
    const auto joints = ik.joints();
    for (int i = 1; i < 5; ++i) {
      EXPECT_GT(dot(joints[i].position - joints[i - 1].position, joints[i + 1].position - joints[i].position),
                std::cos(0.501));
    }
  }
}

TEST(Ik, APreferenceLowersThePoseErrorWithTheTipOnTarget) {
  Simulation ik("ik", {{"solver", "jacobian"}, {"target_x", "-2"}, {"target_z", "1"}});
  run_steps(ik, 30);
  const double before = probe(ik, "pose_error");
  ik.apply(Assignment{"preference", "4"});
  run_steps(ik, 60);
  EXPECT_LT(probe(ik, "pose_error"), 0.95 * before);
  EXPECT_LT(probe(ik, "distance"), 1e-4);
}

TEST(Mocap, AWarpedAndEditedClipReadsBackFromBvh) {
  Simulation plain("mocap");
  Simulation edited("mocap", {{"warp", "40:70"}, {"reach", "left_hand=0,15,5"}});
  const auto original = joints_at(plain, 40);
  for (const auto& [name, position] : joints_at(edited, 70)) {
    if (name == "left_hand") {
      EXPECT_TRUE(is_near(position, original.at(name) + glm::dvec3(0, 15, 5), 0.01));
    }
    if (!name.starts_with("left")) {
      EXPECT_TRUE(is_near(position, original.at(name), 1e-6)) << name;
    }
  }
  const TemporaryFolder folder;
  Simulation read("mocap", {{"file", folder.write("a.bvh", edited.bvh())}});
  for (const int frame : {0, 33, 101}) {
    const auto again = joints_at(read, frame);
    for (const auto& [name, position] : joints_at(edited, frame))
      EXPECT_TRUE(is_near(again.at(name), position, 1e-6));
  }
}

TEST(Mocap, AWarpChangesTheHipsSpeedSmoothlyAndMayChangeTheLength) {
  Simulation warped("mocap", {{"warp", "200:100"}});
  const std::string root = warped.joints()[0].name;
  const auto speed = [&](int frame) {
    return distance(joints_at(warped, frame).at(root), joints_at(warped, frame + 1).at(root));
  };
  EXPECT_NEAR(speed(100) / speed(99), 1, 0.1);

  Simulation plain("mocap");
  Simulation slow("mocap", {{"warp", "end:1000"}});
  EXPECT_EQ(slow.clip()->frames, 1001);
  EXPECT_TRUE(is_near(joints_at(slow, 1000).at(root), joints_at(plain, plain.clip()->frames - 1).at(root)));
}

TEST(Mocap, AReachThatFallsShortSaysByHowMuch) {
  EXPECT_THAT(Simulation("mocap", {{"reach", "left_hand=0,15,5"}}).scene().warnings(), testing::IsEmpty());
  Simulation plain("mocap");
  Simulation far("mocap", {{"reach", "left_hand=0,145,0"}});
  double worst = 0;
  for (int frame = 0; frame < 140; frame += 2) {
    const glm::dvec3 target = joints_at(plain, frame).at("left_hand") + glm::dvec3(0, 145, 0);
    worst = std::max(worst, distance(joints_at(far, frame).at("left_hand"), target));
  }
  const std::string warning = far.scene().warnings().at(0);
  EXPECT_THAT(warning, AllOf(HasSubstr("'left_hand'"), HasSubstr("falls short for 100%")));
  EXPECT_NEAR(std::stod(warning.substr(warning.find("up to ") + 6)), worst, 0.2);
}

TEST(Skinning, WithNoAnimationACharacterIsAsItWasBound) {
  const TemporaryFolder folder;
  const std::string banner = sample_text("gltf/banner.gltf");
  const std::string bent =
      replaced(banner, R"("name": "bone1",)", R"("name": "bone1", "rotation": [0, 0, 0.6, 0.8],)");
  const Body body =
      body_of(Simulation("skinning", {{"file", folder.write("a.gltf", bent)}, {"animation", ""}}));
  EXPECT_TRUE(is_near(body.vertices.at(2), {1, 2, 0}, 1e-6));
}

TEST(Skinning2d, KeysWrapThroughTheWeightings) {
  Simulation strip("skinning-2d");
  EXPECT_NEAR(probe(strip, "area"), 2.08, 1e-4);
  strip.apply(KeyPress{"j"});
  EXPECT_EQ(std::get<std::string>(strip.settings().named("weights")), "smooth");
  for (const char* angle : {"angle1", "angle2", "angle3"}) strip.apply(Assignment{angle, "0"});
  for (int i = 0; i < 4; ++i, strip.apply(KeyPress{"k"})) EXPECT_NEAR(probe(strip, "area"), 2.08, 1e-4);
}

TEST(Skinning, ATwistLosesVolumeOnlyUnderLinearBlending) {
  const auto loss = [](const char* method) {
    const auto volume = [&](const char* twist) {
      return probe(Simulation("skinning", {{"animation", ""}, {"method", method}, {"twist", twist}}),
                   "volume");
    };
    return volume("0") - volume("3");
  };
  EXPECT_GT(loss("linear"), 5 * std::abs(loss("dual-quaternion")));
}

TEST(Skinning, TheShaderAgreesWithThePlainVersion) {
  const render::HeadlessContext context;
  render::Renderer renderer;
  for (const std::string& file : {std::string(), sample_path("fin.gltf")}) {
    for (const char* method : {"linear", "dual-quaternion"}) {
      Simulation skinning("skinning",
                          {{"file", file}, {"animation", "1"}, {"method", method}, {"twist", "2"}});
      run_steps(skinning, 25);
      render::DrawList list;
      skinning.scene().draw(skinning.settings(), list);
      const Body body = body_of(skinning);
      std::size_t checked = 0;
      for (const render::Mesh& mesh : list.meshes) {
        for (const glm::vec3& vertex : renderer.read_skinned_vertices(mesh))
          ASSERT_TRUE(is_near(vertex, mesh.transform * glm::vec4(body.vertices.at(checked++), 1), 1e-4));
      }
      EXPECT_EQ(checked, body.vertices.size());
    }
  }
}

}  // namespace
}  // namespace kinelab::app
