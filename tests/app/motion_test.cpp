// Clips on characters, as users meet them: in `skinning`, in `mocap`, in scene files and in the window.
#include "app/scene_file/file_character.hpp"
#include "app/simulation/player.hpp"
#include "sim/gltf/gltf.hpp"
#include "sim/mocap/bvh.hpp"
#include "sim/skin/mannequin.hpp"
#include "tests/app/scene_file_helpers.hpp"
#include "tests/app/virtual_screen.hpp"
#include "tests/support/humanoids.hpp"

namespace kinelab::app {
namespace {

using namespace test;

constexpr double legs_a_second = 1.1;     // at which the generated humanoids walk
constexpr double mannequin_leg = 0.8414;  // m, from its hip to its knee to its ankle

glm::dvec3 joint_at(const Simulation& simulation, const std::string& name) {
  const std::vector<JointPosition> joints = simulation.joints();
  return joints.at(std::ranges::find(joints, name, &JointPosition::name) - joints.begin()).position;
}

float farthest_apart(std::span<const glm::vec3> a, std::span<const glm::vec3> b) {
  float farthest = a.size() == b.size() ? 0 : 1e9F;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i)
    farthest = std::max(farthest, distance(a[i], b[i]));
  return farthest;
}

// It has a walk of 2.5 s at 30 frames a second, in walk.bvh.
class Motion : public testing::Test {
 protected:
  static std::string walk_text() {
    const sim::Take take = generate_humanoid(Naming::mixamo, 1).walk(2.5, 30);
    return sim::write_bvh(take.skeleton, take.frames, take.rate, [&](int frame) { return take.pose(frame); });
  }
  Simulation scene(const std::string& text, const std::vector<Assignment>& assignments = {}) const {
    return Simulation(start_of(read_scene_text(folder / "a.toml", text)).type(), assignments);
  }

  TemporaryFolder folder;
  std::string walk = folder.write("walk.bvh", walk_text());
};

TEST_F(Motion, TheSameFramesComeOutAsJointsAsBvhAndAsGltf) {
  ASSERT_TRUE(
      runs({"run", "skinning", "--set", "motion=" + walk, "--set", "trim=0.5,1.5", "--set", "loop=true",
            "--frames", "45", "--bvh", folder / "out.bvh", "--gltf", folder / "out.glb"}));
  Simulation played("skinning", {{"motion", walk}, {"trim", "0.5,1.5"}, {"loop", "true"}});
  Simulation from_bvh("mocap", {{"file", folder / "out.bvh"}}),
      from_gltf("skinning", {{"file", folder / "out.glb"}});
  const glm::dvec3 start = joint_at(played, "hips");
  for (Simulation* simulation : {&played, &from_bvh, &from_gltf}) simulation->apply(Seek{1.4});
  for (const char* joint : {"head", "left_hand", "right_toes"}) {
    EXPECT_TRUE(is_near(joint_at(from_bvh, joint), joint_at(played, joint), 1e-4)) << joint;
    EXPECT_TRUE(is_near(joint_at(from_gltf, joint), joint_at(played, joint), 1e-4)) << joint;
  }
  EXPECT_NEAR(distance(joint_at(played, "hips"), start), 1.4 * legs_a_second * mannequin_leg, 0.03);
}

TEST_F(Motion, AMocapClipIsTrimmedLoopedAndGivenABody) {
  Simulation whole("mocap", {{"file", walk}}), cut("mocap", {{"file", walk}, {"trim", "1,2"}});
  const std::string hips = "mixamorig:Hips";
  EXPECT_EQ(cut.clip()->frames, 31);
  whole.apply(Seek{1});
  const glm::dvec3 first = joint_at(whole, hips);
  EXPECT_TRUE(is_near(joint_at(cut, hips), first));
  whole.apply(Seek{2});
  const glm::dvec3 stride = joint_at(whole, hips) - first;
  cut.apply(Assignment{"loop", "true"});
  cut.apply(Seek{3});
  EXPECT_TRUE(is_near(joint_at(cut, hips), first + 3.0 * stride, 1e-3 * length(stride)));

  EXPECT_FALSE(cut.body());
  cut.apply(KeyPress{"b"});
  EXPECT_EQ(body_of(cut).vertices.size(), sim::mannequin()->parts[0].positions.size());
}

TEST_F(Motion, WhatCannotPlayAClipSaysSoAndWritesNothing) {
  const std::string arm = source_path("tests/promises/0.1.0/recordings/arm.bvh");
  const std::vector<std::array<std::string, 3>> cases{
      {sample_path("fin.gltf"), "motion=" + walk, "fin.gltf is not a humanoid"},
      {sample_path("gltf/masked.gltf"), "motion=" + walk, "masked.gltf has no skin"},
      {"skinning", "motion=" + arm, "JOINT=@left_thigh"},
      {"skinning", "motion=" + sample_path("skirt.obj"), "a motion is a .bvh"},
      {"skinning", "loop=true", "no motion-capture clip to write"}};
  for (const auto& [target, setting, message] : cases) {
    const Outcome outcome =
        run_kinelab({"run", target, "--set", setting, "--gltf", folder / "a.glb", "--bvh", folder / "a.bvh"});
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.errors, HasSubstr(message));
  }
  EXPECT_THAT(file_names(folder.path()), testing::ElementsAre("walk.bvh"));
}

TEST_F(Motion, ACharactersSkinIsPlacedInTheWorldAndStartsInItsBindPose) {
  Simulation simulation = scene(R"(
    [character.hero]
    motion = "walk.bvh"
    lead_in = 0.5
    position = [1, 0, 2]
    rotation = [0, 90, 0]
    scale = 2)");
  EXPECT_THAT(simulation.scene().warnings(), testing::IsEmpty());
  const FileCharacter hero({simulation.settings(), *simulation.declaration().scene_file->find("hero")},
                           false);
  std::vector<glm::vec3> wanted = sim::mannequin()->parts[0].positions;
  for (glm::vec3& v : wanted) v = {1 + 2 * v.z, 2 * v.y, 2 - 2 * v.x};
  EXPECT_LT(farthest_apart(hero.bind_vertices(), wanted), 1e-5);
  EXPECT_LT(farthest_apart(hero.vertices_at(0), wanted), 1e-4);
  EXPECT_NEAR(distance(hero.middle_at(2.5), hero.middle_at(0.5)), 2 * 2 * legs_a_second * mannequin_leg,
              0.02);
  EXPECT_EQ(farthest_apart(hero.vertices_at(3), hero.vertices_at(9)), 0);  // it holds its last pose

  run_steps(simulation, 60);
  EXPECT_LT(farthest_apart(body_of(simulation).vertices, hero.vertices_at(simulation.time())), 1e-4);
  EXPECT_NEAR(joint_at(simulation, "hips").y, 0.96, 0.1);  // in its own units
}

TEST_F(Motion, AMapIsTextAListOrATable) {
  const auto hand_with = [&](const std::string& map) {
    return joint_at(scene("[character.hero]\nmotion = 'walk.bvh'\nmap = " + map), "left_hand");
  };
  const glm::dvec3 crossed = hand_with("'LeftArm=right_upper_arm'");
  EXPECT_FALSE(is_near(hand_with("''"), crossed, 0.01));
  EXPECT_EQ(hand_with("['leftarm=Right_Upper_Arm']"), crossed);
  EXPECT_EQ(hand_with("{LeftArm = 'right_upper_arm'}"), crossed);
}

TEST_F(Motion, ACharactersMistakesHaveTheirLines) {
  const auto error = [&](const std::string& keys) {
    return error_of([&] { scene("[character.hero]\n" + keys); });
  };
  EXPECT_THAT(error("motion = 'run.bvh'"), AllOf(HasSubstr("a.toml:2: hero.motion: "), HasSubstr("run.bvh")));
  EXPECT_THAT(error("motion = 'walk.bvh'\ntrim = [1, 5]"),
              HasSubstr("a.toml:3: hero.trim: 1,5 goes past the end"));
  EXPECT_THAT(error("motion = 'walk.bvh'\nmap = 'Tail=head'"), HasSubstr("a.toml:3: hero.map: "));
  EXPECT_THAT(error("map = [1]"), HasSubstr("a.toml:2: hero.map: it takes pairs"));
  EXPECT_THAT(error("animation = 'swim'"), HasSubstr("a.toml:2: hero.animation: there is no 'swim'"));
  EXPECT_THAT(error("mesh = 'walk.bvh'"), HasSubstr("a.toml:2: hero.mesh: "));
  EXPECT_THAT(scene("[character.hero]\nscale = 100").scene().warnings(),
              testing::ElementsAre(HasSubstr("add `scale = 0.01`")));
}

TEST_F(Motion, TheCameraFollowsTheOnlyCharacterUnlessItIsToldOtherwise) {
  const auto camera_travel = [&](const std::string& camera) {
    Simulation simulation = scene("character.hero.animation = 'walk'\n" + camera);
    const float start = simulation.scene().framing(simulation.settings()).center.z;
    run_steps(simulation, 60);
    return (simulation.scene().framing(simulation.settings()).center.z - start) / simulation.time();
  };
  EXPECT_NEAR(camera_travel(""), 1.2, 0.02);
  EXPECT_EQ(camera_travel("camera.follow = false"), 0);
  EXPECT_EQ(camera_travel("camera.target = [0, 1, 0]"), 0);
}

TEST_F(Motion, ASettingThatDoesNothingSaysSo) {
  using testing::ElementsAre;
  EXPECT_THAT(scene("[character.hero]\nloop = true").scene().warnings(),
              ElementsAre(HasSubstr("a.toml:1: hero: loop does nothing")));
  EXPECT_THAT(Simulation("mocap", {{"map", "a=b"}}).scene().warnings(), ElementsAre(HasSubstr("show_body")));
  EXPECT_THAT(Simulation("skinning", {{"motion", walk}, {"up", "z"}}).scene().warnings(),
              ElementsAre(HasSubstr("motion_up")));
  EXPECT_THAT(error_of([&] {
                Simulation("skinning", {{"motion", walk}, {"skeleton", "a.asf"}});
              }),
              HasSubstr("has its own skeleton"));
}

TEST_F(Motion, TwoCharactersAreWrittenByName) {
  const std::string file =
      folder.write("two.toml", "character.a.motion = 'walk.bvh'\ncharacter.b.animation = 'walk'\n");
  ASSERT_TRUE(runs({"run", file, "--frames", "2", "--joints", folder / "a.csv", "--gltf", folder / "a.glb"}));
  EXPECT_THAT(sim::read_file(folder / "a.csv"),
              AllOf(HasSubstr(",a.left_hand,"), HasSubstr(",b.left_hand,")));
  EXPECT_EQ(sim::read_gltf(sim::read_file(folder / "a.glb"), "a.glb").skins.size(), 2);
  EXPECT_THAT(run_kinelab({"run", file, "--bvh", folder / "a.bvh"}).errors, HasSubstr("holds one skeleton"));
  EXPECT_EQ(run_kinelab({"run", file, "--set", "b.animation=", "--bvh", walk}).status, 2);  // which it reads
}

TEST(BuiltInGaits, KeepTheirSpeedsAndPlantEachFootOnceAStride) {
  for (const auto& [name, speed, steps_on_ground] : {std::tuple{"walk", 1.2, 20}, {"Run", 2.945, 4}}) {
    Simulation simulation = scene_from(fmt::format("character.a.animation = '{}'", name));
    const glm::dvec3 start = joint_at(simulation, "hips");
    int still_steps = 0;
    for (int step = 0; step < 132; ++step) {  // two strides of the walk, and three of the run
      const glm::dvec3 ball = joint_at(simulation, "left_toes");
      simulation.step();
      still_steps += is_near(joint_at(simulation, "left_toes"), ball, 1e-4) && ball.y < 0.03 ? 1 : 0;
    }
    EXPECT_NEAR(joint_at(simulation, "hips").z - start.z, speed * 2.2, 0.02) << name;
    EXPECT_GT(still_steps, 2 * steps_on_ground) << name;
  }
}

TEST_F(Motion, ADroppedClipPlaysOnTheCharacterAndIsTrimmedOnTheTimeline) {
  if (is_sanitized) GTEST_SKIP() << "it times the mouse against a mannequin that is drawn in software";
  VirtualScreen screen;
  screen.open({screen.folder.write("a.toml", "[character.hero]\n"), "--record", "b.toml"});
  screen.drop(walk);
  constexpr int row = 667, end = 1269, middle = 805;  // of the strip, in pixels
  const auto shows_handle_at = [&](int x) {
    return eventually([&] {
      const sim::Image picture = screen.picture();
      return picture.bytes.at(3 * (row * picture.width + x) + 2) > 200;
    });
  };
  ASSERT_TRUE(shows_handle_at(end));
  screen.act(
      fmt::format("mousemove --window {} {} {} sleep 0.5 mousedown 1 sleep 0.5 mousemove_relative -- {} 0",
                  screen.window(), end, row, middle - end));
  ASSERT_TRUE(shows_handle_at(middle));
  screen.act("mouseup 1 sleep 0.5");
  ASSERT_EQ(screen.quit_without_saving().status, 0);
  const Recording recording = load_recording(screen.folder / "b.toml");
  Simulation simulation = Player(recording).simulation;
  for (const auto& [step, event] : recording.events) simulation.apply(event);
  EXPECT_THAT(to_text(simulation.settings().named("hero.motion")), testing::EndsWith("walk.bvh"));
  EXPECT_THAT(std::get<std::vector<double>>(simulation.settings().named("hero.trim")),
              testing::ElementsAre(0, testing::DoubleNear(1.25, 0.1)));
}

}  // namespace
}  // namespace kinelab::app
