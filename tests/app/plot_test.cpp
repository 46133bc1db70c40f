// --plot, and the window's plots.
#include <fmt/core.h>

#include "app/simulation/target.hpp"
#include "app/workbench/live_plot.hpp"
#include "tests/app/helpers.hpp"
#include "tests/app/virtual_screen.hpp"

namespace kinelab::app {
namespace {

using namespace test;
using testing::IsSupersetOf;

std::vector<std::string> svg_texts(const std::string& path) {
  const std::string svg = sim::read_file(path);
  std::vector<std::string> texts;
  for (std::size_t end = svg.find("</text>"); end != std::string::npos; end = svg.find("</text>", end + 1)) {
    const std::size_t start = svg.rfind('>', end) + 1;
    texts.push_back(svg.substr(start, end - start));
  }
  return texts;
}

TEST(PlotOption, GivesEachUnitAPanel) {
  const TemporaryFolder folder;
  ASSERT_TRUE(runs({"run", "pendulum", "--set", "length=2", "--probes", "theta,omega,theta_exact", "--plot",
                    folder / "a.svg"}));
  const std::vector<std::string> texts = svg_texts(folder / "a.svg");
  EXPECT_THAT(texts, IsSupersetOf(
                         {"pendulum", "length = 2 m", "theta (rad)", "omega (rad/s)", "theta_exact", "4.0"}));
  EXPECT_EQ(std::ranges::count(texts, "time (s)"), 1);
  // None of the fluid's probes has a unit.
  ASSERT_TRUE(runs({"run", "fluid", "--frames", "2", "--plot", folder / "a.svg"}));
  EXPECT_THAT(svg_texts(folder / "a.svg"), testing::Contains("temperature"));
}

TEST(PlotOption, TakesTheSizeAndTheScenesOwnProbes) {
  const TemporaryFolder folder;
  const Outcome outcome =
      run_kinelab({"run", "rope", "--frames", "5", "--plot", folder / "a.png", "--size", "640x480"});
  EXPECT_EQ(outcome.errors, "");
  EXPECT_EQ(read_image(folder / "a.png").height, 480);
  ASSERT_TRUE(runs({"run", "rope", "--frames", "5", "--plot", folder / "a.svg"}));
  EXPECT_THAT(svg_texts(folder / "a.svg"),
              IsSupersetOf({"energy (J)", "spring_energy", "strain", "max_strain"}));
}

TEST(PlotOption, ASweepHasACurveForEachRunAndIsNotFlattened) {
  const TemporaryFolder folder;
  ASSERT_TRUE(runs({"sweep", "rope", "--set", "integrator=rk4", "--vary", "substeps=1,20", "--frames", "60",
                    "--probes", "energy", "--plot", folder / "a.svg"}));
  // The sound run falls from 2.55 J, and the other passes 10,000 J.
  EXPECT_THAT(svg_texts(folder / "a.svg"),
              IsSupersetOf({"rope, by substeps", "substeps = 1 (diverged)", "substeps = 20", "2.40"}));
}

TEST(PlotOption, ARunThatDivergesIsStillDrawn) {
  const TemporaryFolder folder;
  const Outcome outcome = run_kinelab(
      {"run", "rope", "--set", "integrator=rk4", "--set", "substeps=1", "--plot", folder / "a.svg"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("a.svg shows the run up to there"));
  EXPECT_THAT(svg_texts(folder / "a.svg"), IsSupersetOf({"rope, diverged after 0.05 s", "10&#8304;"}));
}

TEST(PlotOption, MistakesAreRefusedBeforeAnythingIsWritten) {
  const TemporaryFolder folder;
  const std::string file = folder / "a.png";
  const std::pair<std::vector<std::string>, std::string> mistakes[] = {
      {{"--plot", file, "--probes", "energy,enrgy"}, "rope has no probe 'enrgy'; did you mean 'energy'?"},
      {{"--plot", folder / "a.pdf"}, "must end in .png or .svg"},
      {{"--plot", file, "--csv", file}, "--plot would write to"},
      {{"--plot", folder / "0001.png", "--png", folder.path()}, "--plot would write to"}};
  for (const auto& [options, message] : mistakes) {
    for (std::vector<std::string> command :
         {std::vector<std::string>{"run", "rope"}, {"sweep", "rope", "--vary", "mass=1,2"}}) {
      command.insert(command.end(), options.begin(), options.end());
      const Outcome outcome = run_kinelab(command);
      EXPECT_EQ(outcome.status, 2);
      EXPECT_THAT(outcome.errors, HasSubstr(message));
    }
  }
  EXPECT_THAT(file_names(folder.path()), testing::IsEmpty());
}

TEST(History, ACopyKeepsItsRowsWhenTheOriginalTakesAnotherFuture) {
  History history;
  for (int i = 0; i < 1000; ++i) history.add(i, std::vector<double>{2.0 * i});
  const History copy = history;
  history.forget_after(300);
  ASSERT_EQ(history.size(), 301);
  for (int i = 301; i < 600; ++i) history.add(i, std::vector<double>{-1});
  EXPECT_EQ(history.value(300, 0), 600);
  EXPECT_EQ(history.value(301, 0), -1);
  EXPECT_EQ(copy.value(301, 0), 602);
  EXPECT_EQ(copy.row_at(998.5), 999);
}

TEST(History, ThinsItsOlderHalfWhenItIsFull) {
  History history;
  for (int i = 0; i <= 32768; ++i) history.add(i, std::vector<double>{2.0 * i});
  ASSERT_EQ(history.size(), 24577);
  EXPECT_EQ(history.value(1, 0), 4);
  EXPECT_EQ(history.time(history.size() - 2), 32767);
}

Display display_of(const Workbench& workbench) {
  Display display;
  display.fill(workbench);
  return display;
}

TEST(LivePlot, ShowsTheLastSecondsOrTheWholeRunOrAZoom) {
  Workbench workbench(resolve_target("pendulum"));
  go_to(workbench, 60);
  const Display display = display_of(workbench);
  LivePlot live{{"", {"theta"}}};
  EXPECT_NEAR(live.contents(display, 200).panel.curves.at(0).x.front(), 50, 0.02);

  live.shows_whole_run = true;
  const Curve whole = live.contents(display, 200).panel.curves.at(0);
  EXPECT_EQ(whole.x.front(), 0);
  EXPECT_NEAR(whole.x.back(), 60, 1e-9);
  EXPECT_LT(whole.x.size(), 210);
  // It swings 28 times, and thinning loses no peak.
  EXPECT_GE(std::ranges::count_if(whole.y, [](double theta) { return theta < -0.999; }), 28);

  live.x = slid(zoomed({0, 60}, 0.5, 1.0 / 60), -10);
  EXPECT_NEAR(live.x->low, 19.5, 1e-9);
  EXPECT_NEAR(static_cast<double>(live.contents(display, 200).panel.curves.at(0).x.size()), 62, 1);
}

TEST(LivePlot, ZoomStopsWhileItsEndsAreStillApart) {
  for (const double factor : {0.1, 10.0}) {
    Range range{1, 3};
    for (int i = 0; i < 1000; ++i) range = zoomed(range, 0.25, factor);
    EXPECT_TRUE(range.low < 1.5 && range.high > 1.5 && std::isfinite(range.high - range.low)) << factor;
  }
}

TEST(LivePlot, AFutureThatDivergesDoesNotFlattenTheOriginal) {
  Workbench workbench(resolve_target("rope"));
  workbench.branch();
  workbench.apply(Assignment{"integrator", "rk4"});
  workbench.apply(Assignment{"substeps", "1"});
  go_to(workbench, 1);
  const Panel panel = LivePlot{{"", {"energy"}}}.chart(display_of(workbench)).panels.at(0);
  EXPECT_EQ(panel.curves.at(0).label, "energy (diverged)");
  EXPECT_GT(panel.curves.at(0).y.back(), 1000);
  EXPECT_EQ(panel.curves.at(1).label, "energy, original");
  EXPECT_LT(panel.y.range->high, 3);
}

TEST(Window, EnlargesAndZoomsAPlotAndSavesWhatItShows) {
  VirtualScreen screen;
  screen.open({"pendulum"});
  screen.click(712, 553);  // Enlarge
  // Over the vertical axis, which then has negative energies.
  screen.act("mousemove 355 430 sleep 0.3 click --repeat 20 --delay 20 5 sleep 0.5");
  screen.click(1245, 221);  // Save…
  screen.click(603, 402);   // as SVG
  ASSERT_EQ(screen.quit().status, 0);
  const std::vector<std::string> texts = svg_texts(screen.folder / "out/plot.svg");
  EXPECT_THAT(texts, IsSupersetOf({"pendulum", "energy (J)", "energy_implicit"}));
  EXPECT_THAT(texts, testing::Contains(testing::StartsWith("&#8722;")));
}

}  // namespace
}  // namespace kinelab::app
