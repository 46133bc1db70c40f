// A scene file as a scene: its sliders, mouse, keys, recordings, reloading and outputs.
#include <thread>

#include "app/workbench/session.hpp"
#include "sim/io/obj_file.hpp"
#include "tests/app/scene_file_helpers.hpp"
#include "tests/support/gltf_builder.hpp"

namespace kinelab::app {
namespace {

using namespace test;
namespace fs = std::filesystem;

double number_of(const Simulation& simulation, const std::string& name) {
  return std::get<double>(simulation.settings().named(name));
}

TEST(SceneFileSession, MaterialsChangeLiveAndShapesRestart) {
  Simulation simulation =
      scene_from("world.ground = false\ncloth.a = {size = [0.2, 0.5], edge = 0.1, shear = 50, air = 0}");
  run_steps(simulation, 6);
  simulation.apply(Assignment{"a.fabric", "denim"});
  EXPECT_NEAR(probe(simulation, "momentum_y"), -0.324 * 0.1 * 0.981, 1e-5);
  EXPECT_EQ(number_of(simulation, "a.shear"), 50) << "the file's own key overrides the fabric";
  EXPECT_THAT(simulation.settings().changes(), testing::ElementsAre(Assignment{"a.fabric", "denim"}));
  simulation.apply(Assignment{"a.density", "1"});
  simulation.apply(Assignment{"a.fabric", "silk"});
  EXPECT_NEAR(probe(simulation, "momentum_y"), -0.1 * 0.981, 1e-5);
  simulation.apply(Assignment{"a.size", "[0.4, 0.5]"});
  EXPECT_EQ(probe(simulation, "momentum_y"), 0);
  EXPECT_EQ(body_of(simulation).vertices.size(), 5 * 6);
}

TEST(SceneFileSession, AForceGivesItsImpulseAtItsTimeOrItsKey) {
  const TemporaryFolder folder;
  const std::string path = folder.write("a.toml", R"(
    world = {gravity = 0, ground = false}
    ball.a.mass = 2
    force.timed = {body = "a", force = [4, 0, 0], start = 0.1, until = 0.35}
    force.kick = {body = "a", force = [0, 0, 10], key = "Q", duration = 0.2})");
  const CsvTable table = table_of_run(path, {"--frames", "31", "--press", "q@3", "--dt", "0.01"});
  EXPECT_TRUE(is_near(last_vector(table, "a.v"), {0.5, 0, 1}, 1e-3));
}

TEST(SceneFileSession, APinGoesWithItsColliderUntilItLetsGo) {
  Simulation simulation = scene_from(R"(
    collider.hook = {position = [0, 3, 0], keys = [{time = 0.5, position = [1, 3, 0]}, {time = 1, rotation = [0, 0, 90]}]}
    ball.a.position = [0, 2, 0]
    pin.p = {body = "a", to = "hook", until = 1.5})");
  run_steps(simulation, 85);
  EXPECT_TRUE(is_near({probe(simulation, "a.x"), probe(simulation, "a.y"), 0}, {2, 3, 0}, 1e-3));
  EXPECT_NEAR(probe(simulation, "p.force"), 9.81, 1e-3);
  run_steps(simulation, 35);
  EXPECT_NEAR(probe(simulation, "a.y"), 3 - 9.81 / 8, 0.01);
}

TEST(SceneFileSession, TheMouseDragsABallAndAColliderThatPushesIt) {
  Simulation simulation = scene_from(
      "ball.a = {position = [0.6, 0.1, 0], friction = 0}\ncollider.b = {size = [0.4, 0.4, 2], position = [0, "
      "0.2, 0]}");
  EXPECT_FALSE(simulation.apply(Grab{pointing_at({5, 0, 0})}));
  ASSERT_TRUE(simulation.apply(Grab{pointing_at({0.6, 0, 0})}));
  simulation.apply(Drag{pointing_at({0.6, 0, 0.5})});
  run_steps(simulation, 40);
  EXPECT_NEAR(probe(simulation, "a.z"), 0.5, 0.01);
  ASSERT_TRUE(simulation.apply(Grab{pointing_at({0.1, 0, 0})}));
  simulation.apply(Drag{pointing_at({0.7, 0, 0})});
  simulation.apply(Release{});
  EXPECT_THAT(simulation.settings().changes(), testing::ElementsAre(Assignment{"b.position", "0.6,0.2,0"}));
  run_steps(simulation, 20);
  EXPECT_GT(probe(simulation, "a.x"), 0.9);
  render::DrawList list;
  simulation.scene().draw(simulation.settings(), list);
  EXPECT_TRUE(is_near(list.boxes.at(0).center, {0.6, 0.2, 0}, 1e-4));
}

TEST(SceneFileSession, TheCameraFramesEverythingOrDoesAsItIsTold) {
  const std::string text =
      "ball.a = {position = [-3, 2, 0], velocity = [0, 0, 6]}\ncollider.b.position = [4, 0, 0]";
  const auto framing_of = [](const Simulation& at) { return at.scene().framing(at.settings()); };
  const Framing all = framing_of(scene_from(text));
  for (const glm::vec3 point : {glm::vec3(-3.1, 2.1, 0), {4.1, 0, 0}})
    EXPECT_LT(distance(point, all.center), all.radius);
  EXPECT_LT(all.radius, 4);
  Simulation told =
      scene_from(text + "\ncamera = {target = [-3, 1, 0], distance = 5, yaw = 90, pitch = 0, follow = 'a'}");
  run_steps(told, 10);
  const glm::vec3 eye = inverse(Orbit().camera(framing_of(told), 1.5F).view)[3];
  EXPECT_TRUE(is_near(eye, {2, probe(told, "a.y") - 1, 1}, 1e-3));
}

TEST(SceneFileSession, ARewindReachesTheSameBits) {
  Timeline timeline(start_of(read_scene_file(source_path("tests/promises/scene-file-1.toml"))));
  go_to(timeline, 0.1);
  timeline.apply(KeyPress{"p"});
  timeline.apply(Assignment{"crate.position", "0.4,0.1,3"});
  timeline.apply(Assignment{"banner.fabric", "silk"});
  go_to(timeline, 0.8);
  const std::vector<double> first = fingerprint(timeline.simulation());
  for (const double time : {0.7, 0.0}) {
    go_to(timeline, time);
    go_to(timeline, 0.8);
    EXPECT_EQ(fingerprint(timeline.simulation()), first);
  }
}

TEST(SceneFileSession, ARecordingReplaysAfterTheFileAndItsMeshesHaveGone) {
  const TemporaryFolder folder;
  fs::create_directory(folder / "own");
  folder.write("own/é.obj", "# \xe9 \"\"\" \\ x\r\n" + sim::read_file(scene_sample("patch.obj")));
  folder.write("own/floor.gltf",
               unit_square().text(R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 6}]}],
    "nodes": [{"mesh": 0, "translation": [-0.5, -0.5, 0.5]}], "scenes": [{"nodes": [0]}])"));
  const std::string text =
      "\xEF\xBB\xBFtitle = \"\"\"é\\\"\"\"\"\r\ncollider.floor = {mesh = 'floor.gltf', rotation = [-90, 0, "
      "0]}\r\n"
      "probe.p.body = 'a'\r\n[cloth.a]\r\nposition = [0, 0.6, 0]\r\nmesh = \"é.obj\"";
  Timeline timeline(start_of(read_scene_file(folder.write("own/a.toml", text))));
  go_to(timeline, 0.1);
  timeline.apply(Assignment{"world.gravity", "5"});
  go_to(timeline, 0.5);
  EXPECT_NEAR(probe(timeline.simulation(), "p.y"), 0.5, 0.01) << "it lies on the glTF";
  save_recording(timeline.recording(), folder / "run.toml");
  fs::remove_all(folder / "own");

  Timeline again(load_recording(folder / "run.toml"));
  go_to(again, 0.5);
  EXPECT_EQ(fingerprint(again.simulation()), fingerprint(timeline.simulation()));
  EXPECT_EQ(again.recording().file->text, text);
  save_recording(again.recording(), folder / "again.toml");
  EXPECT_EQ(sim::read_file(folder / "again.toml"), sim::read_file(folder / "run.toml"));
  EXPECT_EQ(column(table_of_run(folder / "run.toml", {}), "p.y").back(), probe(timeline.simulation(), "p.y"));
}

TEST(SceneFileSession, ASaveReloadsAndABrokenOneLeavesTheSceneRunning) {
  const TemporaryFolder folder;
  const std::string path = folder.write("a.toml", "ball.a = {mass = 1, position = [0, 1, 0]}");
  Session session(start_of(read_scene_file(path)), {});
  session.pause();
  for (const char* name : {"a.mass", "a.elasticity"}) session.apply(Assignment{name, "0.5"});
  Display display;
  const auto save_and_wait = [&](const std::string& text, const auto& has_happened) {
    session.advance();
    folder.write("a.toml", text);
    for (int i = 0; i < 3000 && (session.fill(display), !has_happened()); ++i) {
      session.advance();
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  };
  save_and_wait("ball.a = {mas = 3}", [&] { return !display.file_error.empty(); });
  EXPECT_THAT(display.file_error, HasSubstr("a.toml:1: a: a ball has no key 'mas'"));
  EXPECT_EQ(number_of(session.workbench().simulation(), "a.mass"), 0.5);
  save_and_wait("ball.a = {mass = 3, position = [0, 1, 0]}", [&] { return display.file_error.empty(); });
  EXPECT_EQ(number_of(session.workbench().simulation(), "a.mass"), 3) << "the file has the last word";
  EXPECT_EQ(number_of(session.workbench().simulation(), "a.elasticity"), 0.5);
}

TEST(SceneFileSession, ObjHasAGroupForEachBodyAndAMeshKeepsItsVerticesAndUvs) {
  const TemporaryFolder folder;
  ASSERT_TRUE(
      runs({"run", scene_sample("patch.toml"), "--frames", "2", "--fps", "10", "--obj", folder.path()}));
  const sim::ObjFile original = sim::read_obj_file(sim::read_file(scene_sample("patch.obj")), "original");
  const sim::ObjFile start = sim::read_obj_file(sim::read_file(folder / "0000.obj"), "start");
  std::vector<std::string> groups;
  for (const auto& [face, label] : start.labels) groups.push_back(label);
  EXPECT_THAT(groups, testing::ElementsAre("o first", "o between", "o second"));
  ASSERT_EQ(start.vertices.size(), 9 + 3 + 9);
  for (std::size_t i = 0; i < 9; ++i) {
    const glm::dvec3 v = original.vertices[i];
    EXPECT_TRUE(is_near(start.vertices[i], v + glm::dvec3(0, 1, 0), 1e-6));
    EXPECT_TRUE(is_near(start.vertices[12 + i], {v.z, v.y + 1, 1 - 2 * v.x}, 1e-5));
  }
  ASSERT_EQ(start.faces.size(), 8);
  for (const sim::ObjFile::Corner& corner : start.faces[7]) {
    EXPECT_EQ(corner.uv, corner.vertex - 17 + 4);
    EXPECT_EQ(start.uvs.at(corner.uv), original.uvs.at(corner.uv - 4));
  }
  const sim::ObjFile later = sim::read_obj_file(sim::read_file(folder / "0001.obj"), "later");
  EXPECT_EQ(later.vertices[7], start.vertices[7]) << "the pin counts v lines";
  EXPECT_EQ(later.vertices[1], later.vertices[5]) << "the seam holds";
  EXPECT_LT(later.vertices[1].y, 0.99);
}

TEST(SceneFileSession, NoOutputReplacesTheFileOrItsMeshes) {
  const TemporaryFolder folder;
  const std::string mesh = sim::read_file(scene_sample("patch.obj")), text = "cloth.a.mesh = '0000.obj'";
  folder.write("0000.obj", mesh);
  const std::string path = folder.write("a.toml", text);
  for (const auto& command : std::vector<std::vector<std::string>>{
           {"run", path, "--csv", path},
           {"run", path, "--obj", folder.path()},
           {"open", path, "--record", path},
           {"sweep", path, "--vary", "a.scale=1,2", "--csv", folder / "0000.obj"}}) {
    const Outcome outcome = run_kinelab(command);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr("input"));
  }
  EXPECT_EQ(sim::read_file(path) + sim::read_file(folder / "0000.obj"), text + mesh);
}

TEST(SceneFileSession, AWarningThatArisesOnTheWayIsGivenOnce) {
  const TemporaryFolder folder;
  const std::string path = folder.write("a.toml", R"(
    cloth.a = {size = [0.2, 0.2], edge = 0.05, position = [0, 0.11, 0]}
    collider.anvil = {size = [1, 0.2, 1]}
    collider.press = {size = [1, 0.2, 1], position = [0, 0.25, 0], velocity = [0, -0.5, 0]})");
  const Outcome run = run_kinelab({"run", path, "--frames", "12"});
  EXPECT_THAT(run.errors, HasSubstr("pinched"));
  EXPECT_EQ(std::ranges::count(run.errors, '\n'), 1);
  const Outcome sweep =
      run_kinelab({"sweep", path, "--frames", "12", "--vary", "press.velocity=0,0,0;0,-0.5,0"});
  EXPECT_THAT(sweep.errors,
              AllOf(StartsWith("kinelab: warning: press.velocity = 0,-0.5,0: "), HasSubstr("pinched")));
  EXPECT_EQ(std::ranges::count(sweep.errors, '\n'), 1);

  Session session(start_of(read_scene_file(path)), {});
  Display display;
  session.fill(display);
  for (int i = 0; i < 12; ++i) session.press(".");
  session.fill(display);
  EXPECT_THAT(display.warnings, testing::ElementsAre(HasSubstr("pinched")));
  EXPECT_EQ(session.notices.size(), 1);
}

}  // namespace
}  // namespace kinelab::app
