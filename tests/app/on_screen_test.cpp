// What is on the screen is what is saved and exported.
#include "app/export/run.hpp"
#include "app/simulation/camera_choice.hpp"
#include "app/workbench/session.hpp"
#include "tests/app/helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;
using testing::ElementsAre;

const std::string two_futures_path = source_path("tests/promises/recording-3.toml");

// The rows of one run, in a table of several.
CsvTable rows_of(CsvTable table, const std::string& first_cell) {
  std::erase_if(table.rows, [&](const auto& row) { return row[0] != first_cell; });
  return table;
}

// The pixels of a part of a picture for which is(red, green, blue) holds.
template <class Is>
int count_pixels(const sim::Image& image, glm::ivec2 corner, glm::ivec2 end, const Is& is) {
  int count = 0;
  for (int y = corner.y; y < end.y; ++y) {
    for (int x = corner.x; x < end.x; ++x) {
      const std::uint8_t* pixel = &image.bytes[image.offset(x, y)];
      count += is(pixel[0], pixel[1], pixel[2]) ? 1 : 0;
    }
  }
  return count;
}

bool is_rope_red(int red, int green, int blue) { return red > green + 50 && red > blue + 50; }

sim::Image still_of(const Recording& recording, RunOptions options) {
  const TemporaryFolder folder;
  options.still = folder / "a.png";
  run(recording, options, [] {});
  return read_image(options.still);
}

TEST(OnScreen, BothFuturesAreSavedOpenedAndExported) {
  const TemporaryFolder folder;
  Session session({.scene = "rope"}, {});
  go_to(session.workbench(), 0.5);
  go_to(session.workbench(), 0.2);
  session.apply(Assignment{"drag", "5"});
  go_to(session.workbench(), 0.5);
  session.split_branch(true);
  save_recording(session.recording(), folder / "a.toml");

  Session opened(load_recording(folder / "a.toml"), {});
  go_to(opened.workbench(), 0.5);
  EXPECT_EQ(opened.recording().arrangement, Arrangement::side_by_side);
  ASSERT_EQ(opened.workbench().runs().size(), 2);
  ASSERT_TRUE(runs({"run", folder / "a.toml", "--csv", folder / "a.csv"}));
  const CsvTable table = read_table(folder / "a.csv");
  EXPECT_EQ(table.header.back(), "drag");
  for (const std::size_t i : {0, 1}) {
    const Simulation& shown = session.workbench().runs()[i].simulation();
    EXPECT_TRUE(fingerprint(opened.workbench().runs()[i].simulation()) == fingerprint(shown)) << i;
    const CsvTable own = rows_of(table, future_name(i));
    ASSERT_EQ(own.rows.size(), 31);
    EXPECT_EQ(column(own, "energy").back(), probe(shown, "energy"));
    EXPECT_EQ(column(own, "drag").back(), i == 0 ? 5 : 0.6);
  }
}

TEST(OnScreen, TheWindowsSweepIsExportedAsTheCommandsIs) {
  const TemporaryFolder folder;
  Session session({.scene = "rope"}, {});
  session.sweep({"drag", {"0", "2", "8"}});
  go_to(session.workbench(), 0.3);
  save_recording(session.recording(), folder / "a.toml");
  ASSERT_TRUE(runs({"run", folder / "a.toml", "--csv", folder / "a.csv", "--still", folder / "a.png",
                    "--size", "240x120"}));
  ASSERT_TRUE(runs({"sweep", "rope", "--vary", "drag=0,2,8", "--frames", "19", "--csv", folder / "b.csv",
                    "--still", folder / "b.png", "--size", "240x120"}));
  EXPECT_TRUE(sim::read_file(folder / "a.csv") == sim::read_file(folder / "b.csv"));
  EXPECT_TRUE(sim::read_file(folder / "a.png") == sim::read_file(folder / "b.png"));
  for (const int left : {0, 80, 160})
    EXPECT_GT(count_pixels(read_image(folder / "a.png"), {left, 0}, {left + 80, 120}, is_rope_red), 5)
        << left;
}

TEST(OnScreen, AnOpenedSweepCountsItsFrames) {
  Session session({.scene = "rope",
                   .assignments = {{"drag", "1"}},
                   .arrangement = Arrangement::sweep,
                   .swept = "drag",
                   .others = {{{{"drag", "2"}}}}},
                  {.frames = 4});
  for (int i = 0; i < 3; ++i) session.press(".");
  EXPECT_TRUE(session.has_played_all_frames());
}

TEST(OnScreen, TheOriginalIsExportedAsAGhost) {
  Recording recording{.scene = "rope",
                      .events = {{0, Assignment{"gravity", "0"}}},
                      .duration = 0.5,
                      .arrangement = Arrangement::ghost,
                      .others = {{}}};
  const auto blue_pixels = [&] {
    return count_pixels(still_of(recording, {.width = 480, .height = 270}), {0, 120}, {480, 270},
                        [](int red, int green, int blue) { return blue > red + 25 && blue > green + 25; });
  };
  EXPECT_GT(blue_pixels(), 40) << "the original has fallen";
  recording.others[0].events = recording.events;
  EXPECT_LT(blue_pixels(), 10);
}

TEST(OnScreen, AViewChosenInThePauseAtTheEndIsThatOfTheWholeRun) {
  const TemporaryFolder folder;
  const Orbit early{.yaw = 0.3F}, chosen{.yaw = 1, .zoom = 2};
  for (const bool has_moved_before : {false, true}) {
    Session session({.scene = "rope"}, {});
    go_to(session.workbench(), 0.1);
    if (has_moved_before) session.move_camera(early);
    go_to(session.workbench(), 0.2);
    session.move_camera(chosen);
    EXPECT_EQ(session.recording().orbit_at(0), Orbit{}) << "it is still playing";
    session.pause();
    go_to(session.workbench(), 0.05);
    save_recording(session.recording(), folder / "a.toml");
    EXPECT_THAT(sim::read_file(folder / "a.toml"),
                HasSubstr(has_moved_before ? "version = 3" : "version = 1"));
    Recording saved = load_recording(folder / "a.toml");
    for (const int step : {0, 9, 12}) EXPECT_EQ(saved.orbit_at(step), chosen);
    CameraChoice::parse("moves").apply_to(saved);
    EXPECT_EQ(saved.orbit_at(9), has_moved_before ? early : chosen);
  }
}

TEST(OnScreen, FromAndAtPickTheFramesOfTheWholeRun) {
  const TemporaryFolder folder;
  const auto succeeds = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"run", "rope", "--fps", "10", "--size", "64x36"});
    return runs(arguments);
  };
  ASSERT_TRUE(
      succeeds({"--camera", "40,10", "--frames", "4", "--png", folder / "all", "--obj", folder / "all"}));
  ASSERT_TRUE(succeeds({"--camera", "40,10", "--from", "0.2", "--frames", "2", "--obj", folder / "late",
                        "--still", folder / "a.png", "--at", "0.2"}));
  ASSERT_TRUE(succeeds({"--still", folder / "b.png", "--at", "0.2"}));
  EXPECT_THAT(file_names(folder / "late"), ElementsAre("0000.obj", "0001.obj"));
  EXPECT_TRUE(sim::read_file(folder / "late/0001.obj") == sim::read_file(folder / "all/0003.obj"));
  EXPECT_TRUE(read_image(folder / "a.png").bytes == read_image(folder / "all/0002.png").bytes);
  EXPECT_FALSE(read_image(folder / "a.png").bytes == read_image(folder / "b.png").bytes);

  for (const std::vector<std::string>& wrong :
       std::vector<std::vector<std::string>>{{"--from", "2"},
                                             {"--camera", "top"},
                                             {"--camera", "0,0,0"},
                                             {"--still", folder / "a.jpg"},
                                             {"--still", folder / "c.png", "--csv", folder / "c.png"},
                                             {"--still", folder / "c.png", "--csv", "-", "--at", "2"}}) {
    std::vector<std::string> arguments{"run", two_futures_path};
    arguments.insert(arguments.end(), wrong.begin(), wrong.end());
    EXPECT_EQ(run_kinelab(arguments).status, 2) << wrong.back();
  }
}

TEST(OnScreen, AChangedParameterGetsAColumnAfterTheOthers) {
  const TemporaryFolder folder;
  run({.scene = "rope", .assignments = {{"mass", "1"}}}, {.frames = 3, .csv = folder / "plain.csv"}, [] {});
  run({.scene = "rope",
       .assignments = {{"mass", "1"}},
       .events = {{1, Assignment{"drag", "3"}}, {1, KeyPress{"1"}}}},
      {.frames = 3, .csv = folder / "a.csv"}, [] {});
  std::vector<std::string> header = read_table(folder / "plain.csv").header;
  EXPECT_THAT(header, testing::Not(testing::Contains("mass")));
  header.emplace_back("drag");
  EXPECT_EQ(read_table(folder / "a.csv").header, header);
  EXPECT_THAT(column(read_table(folder / "a.csv"), "drag"), ElementsAre(0.6, 0.6, 3));
}

TEST(Sweep, TakesTheShortNamesOfASceneFilesSolver) {
  const Outcome outcome =
      run_kinelab({"sweep", "atwood", "--vary", "substeps=30,40", "--frames", "1", "--csv", "-"});
  EXPECT_THAT(outcome.output,
              AllOf(testing::StartsWith("world.substeps,"), HasSubstr("\n30,0,"), HasSubstr("\n40,0,")));
}

TEST(Sweep, RefusesWhatWouldMakeItsRunsAlikeOrPutThemOutOfStep) {
  const TemporaryFolder folder;
  const std::string saved = folder.write("a.toml",
                                         "version = 3\nscene = 'rope'\ncompare = 'sweep'\nswept = 'drag'\n"
                                         "set = {drag = '1'}\n[[other]]\nset = {drag = '2'}");
  EXPECT_THAT(run_kinelab({"run", saved, "--set", "drag=5", "--csv", "-"}).errors,
              HasSubstr("a sweep of drag"));

  const std::string clip = source_path("tests/samples/arm.bvh");
  const std::string slower =
      folder.write("b.bvh", replaced(sim::read_file(clip), "Frame Time: 0.", "Frame Time: 1."));
  EXPECT_THAT(
      run_kinelab({"sweep", "mocap", "--vary", "file=" + clip + "," + slower, "--from", "0", "--csv", "-"})
          .errors,
      HasSubstr("need --fps"));
}

TEST(Collage, CropsNothingAndItsLettersGrowWithIt) {
  const Recording sweep{.scene = "rope",
                        .assignments = {{"drag", "1"}},
                        .arrangement = Arrangement::sweep,
                        .swept = "drag",
                        .others = {{{{"drag", "2"}}}}};
  std::vector<int> inks;
  for (const int scale : {1, 2}) {
    const sim::Image image = still_of(sweep, {.frames = 1, .width = 400 * scale, .height = 225 * scale});
    inks.push_back(
        count_pixels(image, {0, 0}, {image.width, 28 * scale}, [](int red, int, int) { return red < 160; }));
    EXPECT_GT(count_pixels(image, {300 * scale, 0}, {image.width, image.height}, is_rope_red), 20);
    EXPECT_EQ(count_pixels(image, {394 * scale, 0}, {image.width, image.height}, is_rope_red), 0)
        << "the level rope's free end";
  }
  EXPECT_GT(inks[0], 100);
  EXPECT_GT(inks[1], 3 * inks[0]);
}

TEST(Collage, MakesRoomForWhatTheWindBlowsAside) {
  const Recording futures{.scene = "hanging-cloth",
                          .events = {{0, Assignment{"wind", "6"}}},
                          .duration = 1,
                          .arrangement = Arrangement::side_by_side,
                          .others = {{}}};
  const sim::Image image = still_of(futures, {.width = 320, .height = 200});
  const auto is_coloured = [](int red, int green, int blue) {
    return std::max({red, green, blue}) - std::min({red, green, blue}) > 40;
  };
  EXPECT_GT(count_pixels(image, {0, 30}, {30, 200}, is_coloured), 10);
  EXPECT_EQ(count_pixels(image, {0, 30}, {4, 200}, is_coloured), 0);
}

TEST(Collage, ADivergedRunStaysAtItsLastFiniteState) {
  Recording start{"rope", {{"integrator", "explicit-euler"}, {"substeps", "40"}}};
  const auto last_state = [&] {
    Playback playback(start, {.fps = 0.1});
    playback.keep_finite_state();
    EXPECT_THROW(playback.show(1), sim::Diverged);
    return playback.simulation();
  };
  EXPECT_GT(probe(last_state(), "max_strain"), 100);
  start.events = {{2, Assignment{"spring", "1e17"}}};  // which overflows within one step
  const Simulation before_overflow = last_state();
  EXPECT_EQ(before_overflow.steps(), 2);
  EXPECT_LT(probe(before_overflow, "max_strain"), 1);
}

TEST(Promises, ARecordingOfVersion3KeepsItsRunsAndItsView) {
  const TemporaryFolder folder;
  const Recording recording = load_recording(two_futures_path);
  EXPECT_EQ(recording.arrangement, Arrangement::side_by_side);
  EXPECT_EQ(recording.orbit_at(30).yaw, 0.5F);
  Workbench workbench(recording);
  const auto middles = [&](double time) {
    go_to(workbench, time);
    glm::dvec2 sums(0);
    for (const int i : {0, 1}) {
      for (const glm::vec3& vertex : body_of(workbench.runs()[i].simulation()).vertices) sums[i] += vertex.x;
    }
    return sums;
  };
  const glm::dvec2 before = middles(0.7), moved = middles(1) - before;
  EXPECT_NEAR(moved[0] / moved[1], 2, 0.02) << "twice the force";
  save_recording(recording, folder / "a.toml");
  EXPECT_EQ(sim::read_file(folder / "a.toml"), sim::read_file(two_futures_path));
}

TEST(Recording, OfSeveralRunsSaysWhatIsWrongWithIt) {
  const TemporaryFolder folder;
  const auto error = [&](std::string_view from, std::string_view to) {
    return error_of([&] {
      load_recording(folder.write("a.toml", replaced(sim::read_file(two_futures_path), from, to)));
    });
  };
  EXPECT_THAT(error("version = 3", "version = 1"), HasSubstr("a.toml:6: `view` needs version = 3"));
  EXPECT_THAT(error("side-by-side", "beside"), HasSubstr("a.toml:7: `compare` takes"));
  EXPECT_THAT(error("side-by-side", "sweep"), HasSubstr("a.toml:7: a sweep needs `swept`"));
  EXPECT_THAT(error("\"side-by-side\"", "'sweep'\nswept = 'mass'"), HasSubstr("a.toml:8: each run"));
  EXPECT_THAT(error("compare =", "# "), HasSubstr("a.toml:20: [[other]] needs `compare`"));
  EXPECT_THAT(error("[[other]]", "[[other]]\n[[other]]"), HasSubstr("a.toml:21: this run is one too many"));
  EXPECT_THAT(error("\"6\"", "'six'"), HasSubstr("a.toml:24: force"));
}

}  // namespace
}  // namespace kinelab::app
