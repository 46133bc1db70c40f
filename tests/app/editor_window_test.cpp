// Editing a scene file in the real window, driven by xdotool.
#include "tests/app/helpers.hpp"
#include "tests/app/virtual_screen.hpp"

namespace kinelab::app {
namespace {

using namespace test;

bool gets_title(const VirtualScreen& screen, const std::string& title) {
  return eventually([&] { return screen.title() == "kinelab - " + title + "\n"; });
}

TEST(EditorWindow, ANewcomerBuildsAFlagAndSavesIt) {
  VirtualScreen screen;
  screen.open({"coupled-oscillators"});
  const auto add = [&](int entry) {
    screen.click(45, 56);
    screen.click(60, entry);
  };
  screen.click(922, 20);  // New scene
  ASSERT_TRUE(gets_title(screen, "untitled"));
  add(139);  // Cloth, upright
  ASSERT_TRUE(gets_title(screen, "untitled *"));
  add(273);                // Pole
  add(365);                // Pin
  screen.click(483, 490);  // Add
  add(525);                // Wind
  screen.act("key space ctrl+q sleep 1");
  screen.click(505, 385);  // Save
  screen.act("sleep 1 key m i n e sleep 1 key Return");
  const Outcome outcome = screen.wait();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.errors, "");

  const std::string text = sim::read_file(screen.folder / "mine.toml");
  EXPECT_THAT(text, HasSubstr("[collider.pole]"));
  const std::string probed =
      screen.folder.write("b.toml", text + "[probe.fly]\nbody = 'flag'\nside = 'right'\n");
  ASSERT_TRUE(runs({"run", probed, "--frames", "90", "--csv", screen.folder / "b.csv"}));
  const CsvTable table = read_table(screen.folder / "b.csv");
  EXPECT_GT(column(table, "fly.x").back(), 0.15) << "it flies out from the pole, at x = -0.47";
  EXPECT_GT(column(table, "fly.y").back(), 1);
}

TEST(EditorWindow, TheWeftHasItsOwnSlider) {
  VirtualScreen screen;
  const std::string path = screen.folder.write("a.toml", "[cloth.a]\nedge = 0.5\nstretch = 30\n");
  screen.open({"a.toml"});
  screen.click(100, 159);  // the cloth
  screen.click(150, 275);  // near the middle of that slider
  ASSERT_TRUE(gets_title(screen, "a.toml *"));
  screen.act("key ctrl+s");
  ASSERT_TRUE(gets_title(screen, "a.toml"));
  EXPECT_THAT(sim::read_file(path), testing::ContainsRegex(R"(stretch = \[30, [0-9]{3}\])"));
  EXPECT_EQ(screen.quit().status, 0);
}

TEST(EditorWindow, DragsAColliderSavesRemovesAndAsksBeforeLosingThat) {
  VirtualScreen screen;
  const std::string path =
      screen.folder.write("a.toml", "[collider.c]  # mine\nradius = 0.5\nposition = [0, 0.5, 0]\n");
  screen.open({"a.toml"});
  screen.act("mousemove 800 290 mousedown 1 sleep 0.5 mousemove 900 290 sleep 0.5 mouseup 1");
  ASSERT_TRUE(gets_title(screen, "a.toml *"));
  screen.act("key ctrl+s");
  ASSERT_TRUE(gets_title(screen, "a.toml"));
  const std::string saved = sim::read_file(path);
  EXPECT_THAT(saved, StartsWith("[collider.c]  # mine\nradius = 0.5\nposition = [0."));

  screen.click(301, 159);  // the cross beside c
  ASSERT_TRUE(gets_title(screen, "a.toml *"));
  screen.act("key ctrl+q sleep 1");
  screen.click(725, 385);  // Cancel
  EXPECT_EQ(screen.title(), "kinelab - a.toml *\n");
  EXPECT_EQ(screen.quit_without_saving().status, 0);
  EXPECT_EQ(sim::read_file(path), saved);
}

TEST(EditorWindow, AsksWhatADroppedMeshIs) {
  VirtualScreen screen;
  const std::string path = screen.folder.write("a.toml", "version = 1\n");
  screen.open({"a.toml"});
  screen.drop(screen.folder.write("rag.obj", "v 0 1 0\nv 1 1 0\nv 1 1 1\nf 1 2 3\n"));
  screen.act("sleep 1");
  screen.click(595, 404);  // Cloth
  ASSERT_TRUE(gets_title(screen, "a.toml *"));
  screen.act("key ctrl+s");
  ASSERT_TRUE(gets_title(screen, "a.toml"));
  EXPECT_EQ(screen.quit().status, 0);
  EXPECT_EQ(sim::read_file(path), "version = 1\n\n[cloth.rag]\nmesh = \"rag.obj\"\n");
}

}  // namespace
}  // namespace kinelab::app
