// tests/gltf/check holds the files against Blender and Khronos's validator.
#include "app/export/run.hpp"
#include "sim/gltf/gltf.hpp"
#include "tests/app/helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

sim::Character read_glb(const std::string& path) { return sim::read_gltf(sim::read_file(path), path); }

TEST(GltfExport, PlaysBackAsItWasSimulated) {
  const TemporaryFolder folder;
  for (const std::string scene : {"cube", "skinning"}) {
    const Recording recording{.scene = scene, .events = {{0, KeyPress{"r"}}}};
    // As the window asks for it, from a later time than the start.
    run(recording, {.frames = 9, .fps = 30, .gltf = folder / "a.glb", .skipped_frames = 4}, [] {});
    Player original(recording);
    Simulation read("skinning", {{"file", folder / "a.glb"}});
    for (const int frame : {4, 7, 8}) {
      original.show_frame(frame, 30, recording.events);
      read.sample((frame - 4) / 30.0);
      const Body wanted = body_of(original.simulation), shown = body_of(read);
      ASSERT_TRUE(shown.triangles == wanted.triangles) << scene;
      for (std::size_t i = 0; i < wanted.vertices.size(); ++i)
        ASSERT_TRUE(is_near(shown.vertices.at(i), wanted.vertices[i], 1e-5)) << scene << ", frame " << frame;
    }
  }
}

TEST(GltfExport, ASceneFilesBodiesKeepTheirNamesAndTextureCoordinates) {
  const TemporaryFolder folder;
  folder.write("seam.obj",
               "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nvt 0 0\nvt 0.5 0.25\nf 1/1 3/1 2/1\nf 1/2 4/1 3/1\n");
  const std::string scene = folder.write(
      "a.toml",
      "version = 1\n[cloth.sail]\nmesh = 'seam.obj'\n[ball.buoy]\nposition = [0, 3, 0]\ncolor = '#ff0000'");
  ASSERT_TRUE(runs({"run", scene, "--frames", "2", "--gltf", folder / "a.glb"}));
  const sim::Character read = read_glb(folder / "a.glb");
  ASSERT_THAT(read.parts, SizeIs(2));
  const sim::Character::Part &sail = read.parts[0], &buoy = read.parts[1];
  EXPECT_EQ(read.skeleton.joints[sail.joint].name, "sail");
  EXPECT_EQ(read.skeleton.joints[buoy.joint].name, "buoy");
  EXPECT_EQ(buoy.material.color, glm::vec4(1, 0, 0, 1));
  ASSERT_THAT(sail.positions, SizeIs(5));
  EXPECT_EQ(sail.positions[4], sail.positions[0]);
  EXPECT_EQ(sail.uvs[0], glm::vec2(0, 1));
  EXPECT_EQ(sail.uvs[4], glm::vec2(0.5, 0.75));
}

TEST(GltfExport, WhatCannotBeWrittenLeavesEveryFileAsItWas) {
  const TemporaryFolder folder;
  const std::string glb = folder.write("a.glb", sample_text("gltf/tube_draco.glb"));
  const std::string empty = folder.write("empty.toml", "version = 1");
  const std::vector<std::tuple<std::vector<std::string>, int, std::string>> cases{
      {{"mocap", "--gltf", glb}, 2, "mocap has no mesh"},
      {{empty, "--gltf", glb}, 2, "has no mesh"},
      {{glb, "--gltf", glb}, 2, "--gltf"},
      {{"rope", "--gltf", glb, "--csv", glb}, 2, "--gltf"},
      {{"rope", "--gltf", folder / "b.gltf"}, 2, "must end in .glb"},
      {{"rope", "--gltf", glb, "--obj", folder / "d", "--frames", "9000"}, 2, "8192 frames"},
      {{"rope", "--gltf", glb, "--set", "integrator=verlet", "--set", "substeps=1", "--set", "spring=1e7",
        "--press", "r@0"},
       1,
       "diverged"}};
  for (auto [arguments, status, message] : cases) {
    arguments.insert(arguments.begin(), "run");
    const Outcome outcome = run_kinelab(arguments);
    EXPECT_EQ(outcome.status, status) << outcome.errors;
    EXPECT_THAT(outcome.errors, HasSubstr(message));
  }
  EXPECT_THAT(file_names(folder.path()), ElementsAre("a.glb", "empty.toml"));
  EXPECT_TRUE(sim::read_file(glb) == sample_text("gltf/tube_draco.glb"));
}

TEST(GltfExport, ARunOfNoSetLengthKeepsTheFramesThatFit) {
  const TemporaryFolder folder;
  const Simulation pendulum("pendulum");
  GltfOutput output(folder / "a.glb", 60, std::nullopt, pendulum);
  for (int frame = 0; frame < 8192; ++frame) output.add(pendulum);
  EXPECT_THAT(output.warnings(), IsEmpty());
  output.add(pendulum);
  EXPECT_THAT(output.warnings(), ElementsAre(HasSubstr("only the first frames")));
  output.write();
  output.commit();
  EXPECT_THAT(sim::read_file(folder / "a.glb"), AllOf(HasSubstr("\"8191\"]"), HasSubstr("pendulum")));
}

}  // namespace
}  // namespace kinelab::app
