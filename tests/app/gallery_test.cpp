#include "app/assets.hpp"
#include "app/simulation/recording.hpp"
#include "tests/app/helpers.hpp"
#include "tests/app/virtual_screen.hpp"

namespace kinelab::app {
namespace {

using namespace test;

TEST(Gallery, SearchTakesEveryWordAndPutsNamesFirst) {
  EXPECT_EQ(catalogue_names("").size(),
            scene_names().size() + file_names(source_path("assets/scenes")).size());
  EXPECT_EQ(catalogue_names("  ROPE ").at(0), "rope");
  EXPECT_THAT(catalogue_names("wind"), AllOf(testing::Contains("flag"), testing::Contains("hanging-cloth")));
  EXPECT_THAT(catalogue_names("chaos pendulum"), testing::ElementsAre("double-pendulum"));
  EXPECT_EQ(catalogue_names("clothes").at(0), "dress");
  EXPECT_THAT(catalogue_names("pendulum %s"), testing::IsEmpty());
}

TEST(Gallery, EachPictureIsOfAScene) {
  const std::vector<std::string> files = file_names(source_path("assets/gallery"));
  EXPECT_GT(files.size(), 30);
  for (const std::string& file : files) {
    EXPECT_THAT(catalogue_names(""), testing::Contains(std::filesystem::path(file).stem().string()));
    const sim::Image picture = sim::decode_image(embedded_asset(file), file);
    EXPECT_EQ(picture.width * 10, picture.height * 16) << file;
  }
}

TEST(Gallery, TypingFindsASceneAndNoKeyReachesTheOneBehind) {
  VirtualScreen screen;
  screen.open({"rope", "--record", "a.toml"});
  screen.click(40, 18);  // Scenes
  screen.act("sleep 0.5 key r 5 sleep 0.3 key Escape sleep 0.5 key 1 sleep 0.3");
  ASSERT_EQ(screen.quit().status, 0);
  const Recording recording = load_recording(screen.folder / "a.toml");
  ASSERT_EQ(recording.events.size(), 1);
  EXPECT_EQ(std::get<Assignment>(recording.events[0].event).name, "spring");

  screen.open({"rope"});
  screen.click(40, 18);
  screen.act("sleep 0.5 key c h a o s sleep 0.5 key Return");
  EXPECT_TRUE(eventually([&] { return screen.title() == "kinelab - double-pendulum\n"; }));
  EXPECT_EQ(screen.quit().status, 0);
}

}  // namespace
}  // namespace kinelab::app
