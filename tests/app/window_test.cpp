// The real window, driven by xdotool.
#include <fmt/core.h>

#include <filesystem>

#include "app/simulation/recording.hpp"
#include "tests/app/helpers.hpp"
#include "tests/app/virtual_screen.hpp"

namespace kinelab::app {
namespace {

using namespace test;

std::vector<std::string> keys_and_sets(const Recording& recording) {
  std::vector<std::string> names;
  for (const auto& [step, event] : recording.events) {
    if (const auto* set = std::get_if<Assignment>(&event)) names.push_back(set->name);
    if (const auto* press = std::get_if<KeyPress>(&event)) names.push_back(press->key);
  }
  return names;
}

TEST(Window, KeysReachTheClothAndTheCamera) {
  VirtualScreen screen;
  screen.open({"cloth", "--record", "a.toml", "--csv", "a.csv", "--screenshot", "a.png"});
  EXPECT_EQ(screen.title(), "kinelab - cloth\n");
  screen.act("key 1 4 5 r Left plus sleep 1 key F12 sleep 0.5");
  ASSERT_EQ(screen.quit().status, 0);
  const Recording recording = load_recording(screen.folder / "a.toml");
  EXPECT_THAT(keys_and_sets(recording), testing::ElementsAre("spring", "damper", "gravity", "r"));
  EXPECT_NE(recording.camera.back().orbit.yaw, 0);
  EXPECT_GT(recording.camera.back().orbit.zoom, 1);
  const CsvTable table = read_table(screen.folder / "a.csv");
  EXPECT_GT(column(table, "spring").back(), column(table, "spring").front());
  EXPECT_LT(column(table, "damper").back(), column(table, "damper").front());
  EXPECT_GT(std::ranges::max(column(table, "potential_energy")), 0);
  EXPECT_EQ(read_image(screen.folder / "a.png").width, 1280);
  EXPECT_EQ(read_image(screen.folder / "kinelab-cloth-1.png").height, 720);
}

TEST(Window, DigitsTypedIntoAFieldSetItAndDoNotReachTheScene) {
  VirtualScreen screen;
  screen.open({"cloth", "--record", "a.toml"});
  screen.click(230, 233);
  screen.act("key 1 3 5 sleep 0.5 key Return sleep 0.5");
  ASSERT_EQ(screen.quit().status, 0);
  const Recording recording = load_recording(screen.folder / "a.toml");
  ASSERT_EQ(recording.events.size(), 1);
  EXPECT_EQ(std::get<Assignment>(recording.events[0].event), (Assignment{"spring", "135"}));
}

TEST(Window, TheDigitRowAndZoomWorkOnFrenchAndGermanLayouts) {
  // X key codes: 10 and 14 are the places of 1 and 5; the other is where the layout has + or =.
  for (const auto& [layout, plus] : {std::pair{"fr", "21"}, {"de", "35"}}) {
    VirtualScreen screen;
    screen.run({"setxkbmap", layout});
    screen.open({"cube", "--record", "a.toml"});
    screen.act(fmt::format("key 10 14 {} sleep 0.3", plus));
    ASSERT_EQ(screen.quit().status, 0);
    const Recording recording = load_recording(screen.folder / "a.toml");
    EXPECT_THAT(keys_and_sets(recording), testing::ElementsAre("spring", "gravity")) << layout;
    EXPECT_GT(recording.orbit_at(1'000'000).zoom, 1) << layout;
  }
}

TEST(Window, KeepsItsSizeAndSurvivesADamagedSettingsFile) {
  VirtualScreen screen;
  screen.open({"rope"});
  screen.act("windowsize " + screen.window() + " 900 600 sleep 1");
  ASSERT_EQ(screen.quit().status, 0);
  screen.open({"rope", "--screenshot", "a.png"});
  ASSERT_EQ(screen.quit().status, 0);
  EXPECT_EQ(read_image(screen.folder / "a.png").width, 900);

  screen.folder.write("kinelab/settings.toml", "version = 1\nwidth = [");
  screen.open({"rope"});
  const Outcome outcome = screen.quit();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.errors, HasSubstr("settings.toml:2: "));
}

// A bones script whose picture is all of one colour.
std::string filled_with(const std::string& color) {
  return "pngs 64 64 a 900\ncolor " + color + "\nxyz -9 -9 0.5\nxyz 9 -9 0.5\nxyz 0 9 0.5\ntrif 1 2 3\n";
}

bool shows_green(const VirtualScreen& screen) {
  const std::vector<std::uint8_t> bytes = screen.picture().bytes;
  int green = 0;
  for (std::size_t i = 0; i < bytes.size(); i += 3)
    green += bytes[i + 1] > bytes[i] + bytes[i + 2] + 150 ? 1 : 0;
  return green > 5000;
}

TEST(Window, ReloadsASavedScriptAndKeepsTheLastGoodOne) {
  VirtualScreen screen;
  screen.open({screen.folder.write("a.txt", filled_with("1 0 0"))});
  EXPECT_FALSE(shows_green(screen));
  screen.folder.write("a.txt", filled_with("0 1 0"));
  ASSERT_TRUE(eventually([&] { return shows_green(screen); }));
  screen.folder.write("a.txt", filled_with("0 0 1") + "xyz 1\n");
  EXPECT_TRUE(eventually([&] { return screen.errors_so_far().find("a.txt:7: ") != std::string::npos; }));
  screen.act("sleep 0.5");
  EXPECT_TRUE(shows_green(screen));
  EXPECT_EQ(screen.quit().status, 0);
}

TEST(Window, OpensADroppedFileAndOutlivesOneThatItCannotRead) {
  VirtualScreen screen;
  screen.open({"rope", "--record", "a.toml"});
  const std::string clip = screen.folder.write("bras levé 100%.bvh", sample_text("arm.bvh"));
  screen.drop(clip);
  EXPECT_TRUE(eventually([&] { return screen.title() == "kinelab - mocap\n"; }));
  screen.drop(screen.folder.write("broken.obj", "v 1"));
  ASSERT_EQ(screen.quit().status, 0);
  const Recording recording = load_recording(screen.folder / "a.toml");
  EXPECT_EQ(recording.scene, "mocap");
  EXPECT_THAT(recording.assignments, testing::Contains(Assignment{"file", clip}));
}

TEST(Window, SweepsAParameterAndGoesOnWithTheChosenRun) {
  VirtualScreen screen;
  screen.open({"rope", "--set", "spring=100", "--record", "a.toml"});
  screen.click(160, 18);   // Compare
  screen.click(160, 281);  // Start the sweep, of 25, 100 and 400 N/m
  screen.click(160, 368);  // Go on with the third
  ASSERT_EQ(screen.quit().status, 0);
  EXPECT_THAT(load_recording(screen.folder / "a.toml").assignments,
              testing::Contains(Assignment{"spring", "400"}));
}

TEST(Window, ReportsAShaderThatDoesNotCompileAndGoesOn) {
  VirtualScreen screen;
  std::filesystem::copy(source_path("shaders"), screen.folder / "shaders");
  screen.open({"cube", "--shaders", "shaders"});
  screen.folder.write("shaders/surface.frag", "oops");
  screen.act("sleep 2 windowsize " + screen.window() + " 900 600 sleep 1");
  const Outcome outcome = screen.quit();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.errors, AllOf(HasSubstr("surface.frag"), testing::Not(HasSubstr("GL_"))));
}

TEST(Window, ADivergenceIsAFailureWhenOutputsWereAskedFor) {
  VirtualScreen screen;
  screen.open(
      {"rope", "--set", "integrator=rk4", "--set", "substeps=1", "--csv", "a.csv", "--record", "a.toml"});
  EXPECT_EQ(screen.quit().status, 1);
  EXPECT_THAT(file_names(screen.folder.path()), testing::IsSupersetOf({"a.partial.csv", "a.toml"}));
}

class EverySceneInTheWindow : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, EverySceneInTheWindow, testing::ValuesIn(scene_names()), test_name);

TEST_P(EverySceneInTheWindow, ReplaysExactlyWithRun) {
  VirtualScreen screen;
  screen.open({GetParam(), "--record", "a.toml", "--csv", "live.csv"});
  screen.act(
      "key r 1 k p mousemove 810 290 mousedown 1 sleep 0.2 mousemove 860 250 sleep 0.2 mousemove 900 230 "
      "sleep 0.2 mouseup 1 key 3 sleep 0.3");
  ASSERT_EQ(screen.quit().status, 0);
  ASSERT_TRUE(runs({"run", screen.folder / "a.toml", "--csv", screen.folder / "again.csv"}));
  EXPECT_GT(read_table(screen.folder / "live.csv").rows.size(), 2);
  EXPECT_TRUE(sim::read_file(screen.folder / "live.csv") == sim::read_file(screen.folder / "again.csv"));
}

std::string random_action(sim::Random& random, const std::string& window) {
  const auto below = [&](int count) { return static_cast<int>(random.bits() % count); };
  const auto drag = [&](int x, int y, int to_x, int to_y, int button = 1) {
    return fmt::format(
        "mousemove {0} {1} sleep 0.05 mousedown {4} sleep 0.05 mousemove {2} {3} sleep 0.1 mouseup {4}", x, y,
        to_x, to_y, button);
  };
  const char* keys[] = {"1",    "2",     "3",     "4",     "5",      "6",         "r",    "k",
                        "p",    "m",     "space", "space", "period", "BackSpace", "Left", "Up",
                        "plus", "minus", "F1",    "Home",  "Escape", "Tab Tab"};
  const int x = below(1280), y = below(720), tab = 30 + 60 * below(3), far = below(2) * 1599;
  switch (below(8)) {
    case 0:
      return drag(x, y, (x * 7) % 1280, (y * 3) % 720, 1 + below(3));
    case 1:  // a slider to its end
      return drag(95, 18, 95, 18) + " " + drag(230, y, far, y);
    case 2:  // another scene, a preset, a branch or a sweep
      return drag(tab, 18, tab, 18) + " " + drag(100, y, 100, y);
    case 3:  // the timeline
      return drag(1100, 700, x, 700);
    case 4:
      return fmt::format("windowsize {0} {1} {2} sleep 0.2 windowsize {0} 1280 720", window, 300 + x,
                         200 + y);
    default:
      return fmt::format("key {}", keys[below(std::size(keys))]);
  }
}

// KINELAB_MONKEY_ACTIONS makes it longer, and then checks that memory levels off.
TEST_P(EverySceneInTheWindow, SurvivesAMonkey) {
  const char* asked = std::getenv("KINELAB_MONKEY_ACTIONS");
  const int actions = asked != nullptr ? std::stoi(asked) : 20;
  VirtualScreen screen;
  screen.open({GetParam(), "--csv", "a.csv"});
  sim::Random random(std::hash<std::string>()(GetParam()));
  double peaks[2] = {};
  for (int i = 0; i < actions; ++i) {
    screen.act(random_action(random, screen.window()));
    peaks[2 * i / actions] = std::max(peaks[2 * i / actions], screen.resident_megabytes());
  }
  fmt::print("peak memory: {:.0f} MB in the first half, {:.0f} MB in the second\n", peaks[0], peaks[1]);
  if (actions >= 1000) {
    EXPECT_LT(peaks[1], 1.25 * peaks[0]);
  }
  screen.act("key Escape sleep 0.3");
  const Outcome outcome = screen.quit_without_saving();
  if (outcome.status != 0) {  // a textbook method may have been driven too far
    EXPECT_THAT(outcome.errors, testing::MatchesRegex("kinelab: at frame [^\n]*\n"));
    return;
  }
  EXPECT_EQ(outcome.errors, "");  // where Mesa reports OpenGL errors
  EXPECT_THAT(sim::read_file(screen.folder / "a.csv"), testing::Not(HasSubstr("nan")));
}

}  // namespace
}  // namespace kinelab::app
