// The example scene files, and the tutorial's.
#include "app/scene_file/examples.hpp"

#include "app/simulation/player.hpp"
#include "app/simulation/target.hpp"
#include "tests/app/helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;

Simulation example(const std::string& name, const std::vector<Assignment>& changes = {}) {
  return Simulation(resolve_target(name).type(), changes);
}

// The most by which an exact answer is missed in so many steps.
double worst_error(Simulation& simulation, const std::string& exact, int steps) {
  double worst = 0;
  for (int i = 0; i < steps; ++i) {
    simulation.step();
    worst = std::max(worst, std::abs(probe(simulation, exact + ".error")));
  }
  return worst;
}

TEST(Examples, EachFileIsListedAndRunsByNameWithNoWarning) {
  const std::string listed = run_kinelab({"list"}).output;
  const std::vector<std::string> files = file_names(source_path("assets/scenes"));
  EXPECT_EQ(files.size(), example_scenes().size());
  for (const std::string& file : files) {
    const std::string name = std::filesystem::path(file).stem();
    EXPECT_THAT(listed, HasSubstr("\n" + name + " "));
    const Outcome outcome = run_kinelab({"run", name, "--frames", is_sanitized ? "2" : "90"});
    EXPECT_EQ(outcome.status, 0) << name;
    EXPECT_EQ(outcome.errors, "") << name;
  }
  EXPECT_THAT(run_kinelab({"run", "hamock"}).errors, HasSubstr("'hammock'"));
}

TEST(Examples, TheOscillatorsAndTheBallsOnTheSlopeFollowTheirFormulas) {
  for (const auto& [name, exact, tolerance] : {std::tuple{"coupled-oscillators", "left_theory", 1e-4},
                                               {"coupled-oscillators", "right_theory", 1e-4},
                                               {"rolling-ball", "rolls", 0.01},
                                               {"rolling-ball", "slides", 0.01}}) {
    Simulation simulation = example(name);
    EXPECT_LT(worst_error(simulation, exact, 180), tolerance) << exact;
  }
}

TEST(Examples, TheCatenarySettlesAtItsSagAndTension) {
  Simulation rope = example("catenary");
  run_steps(rope, 300);
  EXPECT_NEAR(probe(rope, "height.error"), 0, 0.003);
  EXPECT_NEAR(probe(rope, "tension.error"), 0, 0.03);
}

TEST(Examples, AtwoodsBallFallsAsItShould) {
  Simulation atwood = example("atwood");
  EXPECT_LT(worst_error(atwood, "fall", 60), 0.012);  // of 0.34 m
}

TEST(Examples, TheCapstanHoldsUntilItsLimit) {
  Simulation holding = example("capstan"), slipping = example("capstan", {{"heavy.mass", "1.5"}});
  EXPECT_LT(worst_error(holding, "held", 45), 0.015);
  EXPECT_GT(worst_error(slipping, "held", 45), 0.05);
}

TEST(Examples, TheCradlePassesTheBlowToTheLastBall) {
  Simulation cradle = example("newtons-cradle");
  EXPECT_LT(worst_error(cradle, "kept", 43), 0.008);  // of a swing of 0.078 J
  EXPECT_NEAR(probe(cradle, "ball5.y"), 0.34, 0.003);
  EXPECT_NEAR(probe(cradle, "ball1.y"), 0.3, 0.001);
}

TEST(Examples, TheBallGetsAcrossTheBridge) {
  if (is_sanitized) GTEST_SKIP() << "too slow under the sanitizers";
  Simulation bridge = example("rope-bridge");
  run_steps(bridge, 120);
  EXPECT_GT(probe(bridge, "traveller.x"), 1.1);
}

TEST(Examples, TheBallsStayInTheHammock) {
  if (is_sanitized) GTEST_SKIP() << "too slow under the sanitizers";
  Simulation hammock = example("hammock");
  run_steps(hammock, 270);
  for (const std::string ball : {"large", "middle", "small"})
    EXPECT_GT(probe(hammock, ball + ".y"), 0.5) << ball;
}

TEST(Tutorial, EachStepRunsAndTheLastCarriesItsWeight) {
  const std::string page = sim::read_file(source_path("docs/tutorial.md")), fence = "```toml\n";
  const TemporaryFolder folder;
  std::string text;
  int steps = 0;
  for (std::size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at), ++steps) {
    at += fence.size();
    text += page.substr(at, page.find("```", at) - at);
    const Outcome outcome = run_kinelab({"run", folder.write("catch.toml", text), "--frames", "10"});
    EXPECT_EQ(outcome.status, 0) << text;
    EXPECT_EQ(outcome.errors, "") << text;
  }
  EXPECT_EQ(steps, 5);
  ASSERT_TRUE(runs({"run", folder / "catch.toml", "--frames", "300", "--csv", folder / "catch.csv"}));
  EXPECT_NEAR(column(read_table(folder / "catch.csv"), "weight.error").back(), 0, 0.05);
}

}  // namespace
}  // namespace kinelab::app
