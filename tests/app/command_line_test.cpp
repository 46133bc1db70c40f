#include <nlohmann/json.hpp>

#include "tests/app/helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;
using testing::ElementsAre;

TEST(Run, WritesEachOutput) {
  const TemporaryFolder folder;
  const std::string out = folder / "d\xC3\xA9j\xC3\xA0 vu";
  ASSERT_TRUE(runs({"run", "cube", "--frames", "3", "--fps", "7.5", "--press", "5@1", "--png", out, "--obj",
                    out, "--csv", out + "/a.csv", "--size", "65x33"}));
  EXPECT_THAT(file_names(out),
              ElementsAre("0000.obj", "0000.png", "0001.obj", "0001.png", "0002.obj", "0002.png", "a.csv"));
  const CsvTable table = read_table(out + "/a.csv");
  EXPECT_DOUBLE_EQ(column(table, "time")[2], 16 / 60.0);
  EXPECT_THAT(column(table, "gravity"), ElementsAre(9.81, 9.81, testing::Gt(9.81)));
  EXPECT_EQ(read_image(out + "/0002.png").width, 65);
}

TEST(Run, PicturesAreTheRightWayUpAndCanBeTransparent) {
  const TemporaryFolder folder;
  ASSERT_TRUE(
      runs({"run", "rope", "--frames", "1", "--png", folder.path(), "--size", "320x180", "--transparent"}));
  const sim::Image image = read_image(folder / "0000.png");
  int opaque_above = 0, opaque_below = 0;
  for (std::size_t i = 3; i < image.bytes.size(); i += 4)
    (i < image.offset(0, 90) ? opaque_above : opaque_below) += image.bytes[i] / 255;
  EXPECT_GT(opaque_above, 50);  // the rope starts level, near the top
  EXPECT_EQ(opaque_below, 0);
}

TEST(Run, AWrongCommandLineIsRefusedBeforeAnyWork) {
  const std::pair<std::vector<std::string>, std::string> cases[] = {
      {{"clothe"}, "'cloth'"},
      {{"cloth", "--set", "sprng=1"}, "'spring'"},
      {{"cloth", "--set", "mass=-1"}, "mass"},
      {{"cloth", "--dt", "soon"}, "not a number"},
      {{"cloth", "--set", "pinned=99999"}, "99999"},
      {{"cloth", "--set", "columns=100000"}, "limit"},
      {{"cloth", "--size", "99999x9"}, "limit"},
      {{"cloth", "--frames", "0"}, "--frames"},
      {{"cloth", "--frame", "3"}, "--frames"},
      {{"missing.bvh"}, "missing.bvh"}};
  for (auto [arguments, cause] : cases) {
    const TemporaryFolder folder;
    arguments.insert(arguments.begin(), {"run", "--csv", folder / "a.csv"});
    const Outcome outcome = run_kinelab(arguments);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
    EXPECT_THAT(file_names(folder.path()), testing::IsEmpty());
  }
}

TEST(Run, NamesStayTextInCsv) {
  const TemporaryFolder folder;
  ASSERT_TRUE(runs({"run", sample_path("fin.gltf"), "--joints", folder / "a.csv"}));
  EXPECT_THAT(sim::read_file(folder / "a.csv"), HasSubstr(R"(0,"'=tip, ""%s"" ##1",0,0,0)"));
}

TEST(List, GivesJsonAndThePageOfTheManual) {
  const auto scenes = nlohmann::json::parse(run_kinelab({"list", "--json"}).output);
  EXPECT_EQ(scenes.size(), scene_names().size());
  EXPECT_EQ(scenes[0]["parameters"][1]["name"], "spring");
  EXPECT_EQ(scenes[0]["parameters"][1]["min"], 0);
  EXPECT_TRUE(run_kinelab({"list", "--markdown"}).output == sim::read_file(source_path("docs/scenes.md")))
      << "run: build/kinelab list --markdown > docs/scenes.md";
}

TEST(Batch, EveryExampleMovesAndStaysFiniteWithNoWarning) {
  for (const std::string mode : {"bones", "springs", "fluid"}) {
    for (const std::string& name : file_names(source_path("assets/" + mode))) {
      Simulation example(mode == "fluid" ? mode : mode + "-script",
                         {{"file", source_path("assets/" + mode + "/") + name}});
      EXPECT_THAT(example.scene().warnings(), testing::IsEmpty()) << name;
      const std::vector<double> start = fingerprint(example);
      // A script of frames is played to its end. A fluid is slower, and has none.
      const std::optional<Clip> clip = example.clip();
      run_steps(example, clip ? clip->frames / 3 : 2);
      EXPECT_TRUE(fingerprint(example) != start) << name << " stands still";
      if (clip) run_steps(example, clip->frames - 1 - clip->frames / 3);
      EXPECT_TRUE(std::ranges::all_of(fingerprint(example), [](double x) { return std::isfinite(x); }))
          << name;
    }
  }
}

TEST(Batch, BonesFollowsTheCoursesPixelRules) {
  const TemporaryFolder folder;
  const std::string script = folder.write("a.txt",
                                          "pngs 4 4 a 1\nobject o world\nxyz -1 -1 0\nxyz 0 -1 0\nxyz -1 0 "
                                          "0\ntrif 1 2 3\ncolor 1 0 0.2\ntrif 1 3 2\n"
                                          "xyz 9 9 -0.1\nxyz -9 9 -0.1\nxyz 9 -9 -0.1\ntrif 4 5 6\n");
  ASSERT_TRUE(runs({"bones", script, "--out", folder.path()}));
  std::vector<std::uint8_t> wanted(64);
  for (const int pixel : {0, 1, 4}) std::ranges::copy(std::array{255, 0, 51, 255}, &wanted[4L * pixel]);
  EXPECT_EQ(read_image(folder / "a000.png").bytes, wanted);
}

TEST(Batch, SpringsDrawsABallWhereTheRayTracerWould) {
  const TemporaryFolder folder;
  const std::string script =
      folder.write("a.txt", "txts 100 50 b 2\nsun 0 0 1\ncolor 0 1 0\nradius .3\nball 0 0 -2 1 0.4 0\n");
  ASSERT_TRUE(runs({"springs", script, "--png", "--out", folder.path()}));
  const sim::Image image = read_image(folder / "b001.png");
  EXPECT_GT(image.bytes[image.offset(75, 15) + 1], 220);
  EXPECT_EQ(image.bytes[image.offset(50, 25) + 3], 0);
  EXPECT_THAT(sim::read_file(folder / "b001.txt"), HasSubstr("sphere 1 0.4 -2 0.3"));
}

TEST(Batch, ABadLineWritesNothing) {
  const TemporaryFolder folder;
  const Outcome outcome =
      run_kinelab({"fluid", folder.write("a.txt", "pngs 9 9 a 2\n\nheat 1 0,5 1\n"), "--out", folder.path()});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, AllOf(HasSubstr("a.txt:3: "), HasSubstr("comma")));
  EXPECT_THAT(file_names(folder.path()), ElementsAre("a.txt"));
}

TEST(Sweep, MatchesSingleRunsAndMarksOneThatDiverges) {
  const TemporaryFolder folder;
  ASSERT_TRUE(
      runs({"sweep", "rope", "--vary", "spring=50,200", "--vary", "integrator=auto,explicit-euler",
            "--frames", "20", "--csv", folder / "all.csv", "--png", folder / "grid", "--size", "320x180"}));
  ASSERT_TRUE(runs({"run", "rope", "--set", "spring=50", "--frames", "20", "--csv", folder / "one.csv"}));
  CsvTable all = read_table(folder / "all.csv");
  EXPECT_THAT(sim::read_file(folder / "all.csv"), HasSubstr("diverged"));
  all.rows.resize(20);
  EXPECT_EQ(column(all, "energy"), column(read_table(folder / "one.csv"), "energy"));
  EXPECT_EQ(file_names(folder / "grid").size(), 20);
}

TEST(Compare, NamesTheFirstFrameThatDiffers) {
  const TemporaryFolder folder;
  for (const auto& [name, press] : {std::pair{"a", "r@9"}, {"b", "r@2"}}) {
    ASSERT_TRUE(runs({"run", "cube", "--frames", "6", "--fps", "10", "--press", press, "--size", "80x45",
                      "--png", folder / name, "--csv", folder / name + ".csv"}));
  }
  for (const std::string kind : {"", ".csv"}) {
    EXPECT_TRUE(runs({"compare", folder / "a" + kind, folder / "a" + kind}));
    const Outcome outcome =
        run_kinelab({"compare", folder / "a" + kind, folder / "b" + kind, "--out", folder / "differences"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.output, HasSubstr("frame 3"));
    EXPECT_TRUE(runs({"compare", folder / "a" + kind, folder / "b" + kind, "--tolerance", "255"}));
  }
  EXPECT_THAT(file_names(folder / "differences"), ElementsAre("0003.png", "0004.png", "0005.png"));
}

TEST(Video, EachFormatHasEveryFrameAtAnOddSize) {
  const TemporaryFolder folder;
  for (const char* name : {"-a $(b);%d.mp4", "a.webm", "a.GIF"}) {
    ASSERT_TRUE(runs({"run", "pendulum", "--frames", "7", "--size", "101x57", "--video", folder / name}));
    EXPECT_EQ(Process({"ffprobe", "-v", "error", "-count_frames", "-show_entries", "stream=nb_read_frames",
                       "-of", "csv=p=0", "file:" + folder / name})
                  .wait()
                  .output,
              "7\n")
        << name;
  }
}

}  // namespace
}  // namespace kinelab::app
