#include "app/workbench/workbench.hpp"

#include <filesystem>

#include "tests/app/helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;

TEST(Timeline, StaysWithinItsBudgetAndStillReachesThePast) {
  Timeline timeline({.scene = "rope"}, 40'000);
  go_to(timeline, 2);
  const auto early = fingerprint(timeline.simulation());
  go_to(timeline, 40);
  EXPECT_THAT(timeline.snapshot_bytes(), AllOf(testing::Gt(20'000), testing::Le(40'000)));
  go_to(timeline, 2);
  EXPECT_EQ(fingerprint(timeline.simulation()), early);
}

TEST(Timeline, ADivergenceStopsAtTheLastGoodStepAndARestartIsClean) {
  Timeline timeline({"rope", {{"integrator", "explicit-euler"}}});
  go_to(timeline, 10);
  EXPECT_THAT(std::string(timeline.failure()), HasSubstr("explicit-euler diverged"));
  EXPECT_LT(probe(timeline.simulation(), "max_strain"), 1000);
  timeline.apply(Restart{{{"integrator", "auto"}}});
  timeline.step();
  Simulation fresh("rope");
  fresh.step();
  EXPECT_EQ(fingerprint(timeline.simulation()), fingerprint(fresh));
}

TEST(Timeline, AClickThatMissesLeavesARecordedDragAlone) {
  Timeline timeline(load_recording(sample_path("pull.toml")));
  go_to(timeline, 4 / 60.0);
  Timeline untouched = timeline;
  EXPECT_FALSE(timeline.apply(Grab{pointing_at({9, 0, 9})}));
  go_to(timeline, 8 / 60.0);
  go_to(untouched, 8 / 60.0);
  EXPECT_EQ(fingerprint(timeline.simulation()), fingerprint(untouched.simulation()));
}

TEST(Workbench, ChangingThePastKeepsTheOriginalBesideIt) {
  Workbench workbench({.scene = "rope"});
  go_to(workbench, 1);
  const auto original = fingerprint(workbench.simulation());
  go_to(workbench, 0.5);
  workbench.apply(Assignment{"gravity", "2"});
  for (int i = 0; i < 30; ++i) workbench.step();
  EXPECT_THAT(workbench.differences(), testing::ElementsAre(StartsWith("gravity: 9.81 → 2")));
  EXPECT_EQ(fingerprint(workbench.runs()[1].simulation()), original);
  EXPECT_NE(fingerprint(workbench.simulation()), original);
}

TEST(Workbench, EachRunOfASweepIsTheRunThatItsValueGivesAlone) {
  Workbench workbench({"rope", {{"drag", "2"}}});
  go_to(workbench, 0.2);
  const Variation variation{"integrator", {"explicit-euler", "auto", "xpbd"}};
  workbench.sweep(variation);
  workbench.apply(KeyPress{"r"});
  workbench.apply(Assignment{"gravity", "5"});
  for (int i = 0; i < 60; ++i) workbench.step();
  ASSERT_EQ(workbench.runs().size(), 3);
  EXPECT_THAT(std::string(workbench.runs()[0].failure()), HasSubstr("diverged"));
  for (const std::size_t run : {1, 2}) {
    Simulation alone("rope", {{"drag", "2"}, {"gravity", "5"}, {"integrator", variation.values[run]}});
    alone.apply(KeyPress{"r"});
    run_steps(alone, 60);
    EXPECT_EQ(workbench.label(run), "integrator = " + variation.values[run]);
    EXPECT_TRUE(fingerprint(workbench.runs()[run].simulation()) == fingerprint(alone)) << run;
  }
  EXPECT_THAT(error_of([&] { workbench.sweep({"mass", {"1", "-1"}}); }), HasSubstr("mass"));
  workbench.keep_only(2);
  EXPECT_EQ(std::get<std::string>(workbench.simulation().settings().named("integrator")), "xpbd");
}

TEST(Recording, OfVersionOneStillPlays) {
  Timeline timeline(load_recording(sample_path("pull.toml")));
  go_to(timeline, 0.5);
  const auto middle = [&] {
    double sum = 0;
    for (const glm::vec3& vertex : body_of(timeline.simulation()).vertices) sum += vertex.x / 8;
    return sum;
  };
  const double before = middle();
  go_to(timeline, 1);
  EXPECT_NEAR((middle() - before) / 0.5, 6 * (10 / 60.0) / 2, 1e-3);  // f·n·dt/m
}

TEST(Recording, KeepsTheOrderOfAssignments) {
  const TemporaryFolder folder;
  save_recording({"ik", {{"target_x", "1"}, {"moving", "true"}}}, folder / "a.toml");
  Simulation ik("ik", load_recording(folder / "a.toml").assignments);
  ik.apply(Restart{});
  EXPECT_TRUE(std::get<bool>(ik.settings().named("moving")));
}

TEST(Recording, AnEditAtItsVeryEndReachesTheSavedClip) {
  const TemporaryFolder folder;
  save_recording({.scene = "mocap",
                  .events = {{12, Assignment{"warp", "40:70"}}},
                  .duration = 12 * Simulation("mocap").dt()},
                 folder / "a.toml");
  ASSERT_TRUE(runs({"run", folder / "a.toml", "--bvh", folder / "a.bvh"}));
  const Simulation warped("mocap", {{"warp", "40:70"}});
  EXPECT_TRUE(sim::read_file(folder / "a.bvh") == warped.bvh());
}

TEST(Recording, SaysWhatIsWrongWithIt) {
  const TemporaryFolder folder;
  const auto error = [&](std::string_view from, std::string_view to) {
    return error_of(
        [&] { load_recording(folder.write("a.toml", replaced(sample_text("pull.toml"), from, to))); });
  };
  EXPECT_THAT(error("version = 1", "version = 4"),
              AllOf(HasSubstr("a.toml:2: "), HasSubstr("later kinelab")));
  EXPECT_THAT(error("release", "relase"), AllOf(HasSubstr("a.toml:11: "), HasSubstr("'release'")));
  EXPECT_THAT(error("-1.0", "0.0"), HasSubstr("length 1"));

  save_recording({"mocap", {{"file", folder.write("arm.bvh", "")}}}, folder / "b.toml");
  std::filesystem::remove(folder / "arm.bvh");
  EXPECT_THAT(error_of([&] { load_recording(folder / "b.toml"); }),
              AllOf(HasSubstr("arm.bvh"), HasSubstr("missing")));
}

}  // namespace
}  // namespace kinelab::app
