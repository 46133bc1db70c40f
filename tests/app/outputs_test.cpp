// What the commands write, and what they must leave alone.
#include <map>
#include <thread>

#include "app/assets.hpp"
#include "app/export/export_job.hpp"
#include "app/export/run.hpp"
#include "app/export/tables.hpp"
#include "app/scene/registry.hpp"
#include "app/workbench/session.hpp"
#include "tests/app/helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::Not;
namespace fs = std::filesystem;

// A line of shell, in which `kinelab` is the program under test.
Outcome shell_in(const TemporaryFolder& folder, const std::string& line) {
  return Process({"env", "-C", folder.path(), "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "bash", "-c",
                  R"(kinelab() { "$0" "$@"; }; )" + line, kinelab_executable()})
      .wait();
}

void copy_samples(const TemporaryFolder& folder) {
  for (const char* name : {"arm.bvh", "leg.amc", "leg.asf", "skirt.obj", "pull.toml"})
    folder.write(name, sample_text(name));
}

std::map<fs::path, std::string> contents_of(const TemporaryFolder& folder) {
  std::map<fs::path, std::string> contents;
  for (const auto& entry : fs::recursive_directory_iterator(folder.path()))
    contents[entry] = entry.is_regular_file() ? sim::read_file(entry) : "";
  return contents;
}

TEST(Outputs, NoneMayBeAnInputOrAnotherOutput) {
  const TemporaryFolder folder;
  copy_samples(folder);
  folder.write("later.toml", "version = 1\nscene = 'mocap'\nevents = [{step = 9, set = {file = 'leg.amc'}}]");
  folder.write("f.txt", "pngs 9 9 f 2\n");
  folder.write("s001.txt", "txts 9 9 s 2\nradius 1\nball 0 0 0 0 0 0\n");
  folder.write(
      "point.bin",
      std::string("\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x80\x3f\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x80\x3f\0\0\0\0", 36));
  folder.write("side.gltf", R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
      "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "point.bin", "byteLength": 36}]})");
  ASSERT_EQ(
      shell_in(
          folder,
          "ln arm.bvh hard && ln -s arm.bvh soft && ln -s new.csv dangling && ln -s . here && "
          "mkdir -p d w/0001 && cp skirt.obj d/0001.obj && ln -s ../../skirt.obj w/0001/0000.obj && "
          "cp arm.bvh t.partial.csv && ln -s ../f.txt d/f001.png && kinelab fluid f.txt --out a && cp -r a b")
          .status,
      0);
  const auto before = contents_of(folder);
  for (const std::string arguments : {"run arm.bvh --joints arm.bvh",
                                      "run arm.bvh --bvh here/arm.bvh",
                                      "run arm.bvh --csv hard",
                                      "run arm.bvh --csv new/../soft",
                                      "run arm.bvh --csv - >> arm.bvh",
                                      "run arm.bvh --set file=leg.amc --csv arm.bvh",
                                      "run leg.amc --csv leg.asf",
                                      "run side.gltf --csv point.bin",
                                      "run pull.toml --csv pull.toml",
                                      "run later.toml --joints leg.asf",
                                      "run d/0001.obj --obj d --frames 2",
                                      "run mocap --set file=t.partial.csv --csv t.csv",
                                      "run arm.bvh --csv x.csv --joints ./x.csv",
                                      "run arm.bvh --csv new.csv --joints dangling",
                                      "run arm.bvh --csv - --joints /dev/stdout",
                                      "run rope --obj new --csv new/0239.obj",
                                      "run rope --obj new --csv new",
                                      "run arm.bvh --csv new --joints new/x",
                                      "sweep mocap --vary file=arm.bvh,leg.amc --csv leg.asf",
                                      "sweep skirt.obj --vary mass=1,2 --obj w",
                                      "fluid f.txt --csv f.txt",
                                      "fluid f.txt --out d",
                                      "fluid f.txt --csv f001.png",
                                      "springs s001.txt",
                                      "compare a b --out here/a",
                                      "open pull.toml --record pull.toml",
                                      "open rope --csv x --screenshot x"}) {
    const Outcome outcome = shell_in(folder, "kinelab " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.errors, HasSubstr("choose another name")) << arguments;
    ASSERT_TRUE(contents_of(folder) == before) << arguments;
  }
  for (const std::string arguments :
       {"run arm.bvh --csv /dev/null --joints /dev/null", "run d/0001.obj --obj d --frames 1",
        "run rope --frames 2 --obj new --csv new/0002.obj"})
    EXPECT_EQ(shell_in(folder, "kinelab " + arguments).status, 0) << arguments;
}

TEST(Outputs, AReadOnlyFileStopsTheRunBeforeAnyOtherIsWritten) {
  const TemporaryFolder folder;
  fs::permissions(folder.write("d/0002.obj", "mine"), fs::perms(0444));
  const Outcome outcome = shell_in(folder, "kinelab run rope --obj d --csv new/a.csv");
  EXPECT_THAT(outcome.errors, HasSubstr("d/0002.obj: it is read-only"));
  EXPECT_EQ(contents_of(folder).size(), 2);
}

TEST(Outputs, TheWindowKnowsItsFiles) {
  const TemporaryFolder folder;
  copy_samples(folder);
  Session session({.scene = "mocap"}, {.csv = folder / "live.csv"});
  session.apply(Assignment{"file", folder / "leg.amc"});
  const auto saving = [&](const std::string& name) {
    FilePlan plan = session.files();
    plan.writes("Saving", folder / name);
    return error_of([&] { plan.check(); });
  };
  EXPECT_THAT(saving("leg.asf"), HasSubstr("input"));
  EXPECT_THAT(saving("live.csv"), HasSubstr("--csv"));
  EXPECT_EQ(saving("arm.bvh"), "(no error)");
  set_aftermath({});
}

TEST(Outputs, StaleFramesAreNamed) {
  const TemporaryFolder folder;
  EXPECT_EQ(shell_in(folder, "for i in 1 2; do kinelab run rope --frames 4 --obj d; done").errors, "");
  EXPECT_THAT(shell_in(folder, "kinelab run rope --frames 2 --obj d").errors,
              HasSubstr("2 stale frames of an earlier run: 0002.obj, 0003.obj"));
  EXPECT_THAT(
      shell_in(folder, "for v in 1,2 1; do kinelab sweep rope --vary mass=$v --frames 1 --obj s; done")
          .errors,
      HasSubstr("s/0001 still holds"));
}

TEST(Outputs, EachRunOfASweepHasItsOwnLength) {
  const TemporaryFolder folder;
  copy_samples(folder);
  for (const std::string files : {"arm.bvh,", ",arm.bvh"}) {
    ASSERT_EQ(shell_in(folder, "kinelab sweep mocap --vary file=" + files + " --csv a.csv").status, 0);
    std::map<std::string, int> rows;
    for (const auto& row : read_table(folder / "a.csv").rows) ++rows[row[0]];
    EXPECT_EQ(rows[""], Simulation("mocap").clip()->frames);
    EXPECT_EQ(rows["arm.bvh"], Simulation("mocap", {{"file", folder / "arm.bvh"}}).clip()->frames);
    EXPECT_NE(rows[""], rows["arm.bvh"]);
  }
}

TEST(Streams, StandardOutputHasManyNamesAndIsAddedTo) {
  const TemporaryFolder folder;
  for (const std::string name : {"-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"}) {
    folder.write("log", "earlier\n");
    EXPECT_EQ(shell_in(folder, "kinelab run rope --frames 1 >> log --csv " + name).status, 0);
    EXPECT_THAT(sim::read_file(folder / "log"), StartsWith("earlier\nframe,time,")) << name;
  }
  EXPECT_THAT(file_names(folder.path()), ElementsAre("log"));
  EXPECT_EQ(shell_in(folder, "kinelab run rope --csv - >&-").status, 1);
}

TEST(Streams, AClosedOrFullOneChangesNeitherTheStatusNorAFile) {
  const TemporaryFolder folder;
  for (const std::string errors : {"", "2>&1"}) {
    const Outcome outcome = shell_in(folder, "kinelab run pendulum --frames 99999 --csv - " + errors +
                                                 " | head -1; exit ${PIPESTATUS[0]}");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.errors, "");
  }
  EXPECT_EQ(shell_in(folder, "kinelab list --json | true; exit ${PIPESTATUS[0]}").status, 0);
  EXPECT_EQ(shell_in(folder, "kinelab run nothing 2>/dev/full").status, 2);
  folder.write("f.txt", "pngs 9 9 f 2\n");
  for (const std::string errors : {"2>/dev/full", "2>&-", "<&- >&- 2>&-"}) {
    EXPECT_EQ(shell_in(folder, "kinelab fluid f.txt --csv c.csv " + errors).status, 0);
    EXPECT_THAT(sim::read_file(folder / "c.csv"), AllOf(StartsWith("frame,"), Not(HasSubstr("seed"))));
  }
}

TEST(Csv, TextIsAlwaysUtf8) {
  const auto cell = [](std::string_view text) { return CsvText().text(text).take(); };
  EXPECT_EQ(cell("\xE9paule \xB0"), "épaule °");
  EXPECT_EQ(cell("épaule 肩 🦴"), "épaule 肩 🦴");
  EXPECT_EQ(cell("\xED\xA9\xA9\xC0\xAF\xE2\xA9"),
            "í©©À¯â©");  // a surrogate, an overlong form, and half a character
}

TEST(Options, OneThatLacksItsValueDoesNotTakeTheNextOption) {
  const TemporaryFolder folder;
  const std::pair<std::string, std::string> cases[] = {
      {"run rope --frames 1 --png --transparent", "--png needs a folder"},
      {"run rope --obj", "--obj needs a folder"},
      {"run rope --csv --frames=2", "--csv needs a file"},
      {"run rope --preset --help", "--preset needs a value"},
      {"run rope --obj -", "--obj needs a folder"},
      {"springs a.txt --out --png", "--out needs a folder"},
      {"compare a b --out --json", "--out needs a folder"}};
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = shell_in(folder, "kinelab " + arguments);
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.errors, HasSubstr(message));
  }
  EXPECT_THAT(file_names(folder.path()), testing::IsEmpty());
}

TEST(Options, NoneIsIgnoredInSilence) {
  const TemporaryFolder folder;
  copy_samples(folder);
  folder.write("bones.txt", std::string(embedded_asset("orrery.txt")));
  folder.write("springs.txt", std::string(embedded_asset("jelly.txt")));
  for (const std::string arguments :
       {"run arm.bvh --set skeleton=leg.asf", "run mocap --set skeleton=leg.asf",
        "run bones.txt --set example=bounce", "run springs.txt --set example=net", "run rope --size 64x36",
        "run rope --transparent", "run rope --press r@1", "run rope --csv a --csv b",
        "run rope --preset dead --preset bridge", "sweep rope --set mass=1 --vary mass=2"}) {
    EXPECT_THAT(shell_in(folder, "kinelab " + arguments + " --frames 2").errors, HasSubstr("has no effect"))
        << arguments;
  }
  for (const std::string arguments :
       {"run arm.bvh --preset warp", "list --json --markdown", "run rope --transparent --video a.mp4"})
    EXPECT_EQ(shell_in(folder, "kinelab " + arguments).status, 2) << arguments;
}

TEST(Options, ACameraKeyTakesOverFromARecordedCamera) {
  Playback playback(load_recording(sample_path("pull.toml")), {.presses = {{"home", 8}}});
  for (int frame = 0; frame <= 8; ++frame) playback.show(frame);
  EXPECT_NE(playback.orbit(), Orbit{});
  playback.show(9);
  EXPECT_EQ(playback.orbit(), Orbit{});
}

TEST(Parameters, ANumberTooSmallToWorkWithIsRefused) {
  for (const SceneType& type : scene_types()) {
    for (const Parameter& parameter : type.declaration.parameters) {
      if (parameter.kind == Parameter::Kind::text || parameter.kind == Parameter::Kind::file) continue;
      for (const char* text : {"1e-300", "-1e-30", "0,1e-300,0"})
        EXPECT_THROW(parameter.parse(text), sim::InputError) << parameter.name << " = " << text;
    }
  }
}

TEST(Parameters, NoResultIsInfiniteOrNan) {
  const TemporaryFolder folder;
  folder.write("a.txt", "txts 9 9 a 3\nradius 1\nmass 1e300\nball 0 0 0 1e6 0 0\n");
  const Outcome outcome = shell_in(folder, "kinelab run a.txt --csv -");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("kinetic_energy is not a finite number"));
  EXPECT_THROW(obj_text({.vertices = {{0, NAN, 0}}}), sim::Diverged);
}

TEST(RecordingMistakes, EachGetsItsFileLineAndCause) {
  const TemporaryFolder folder;
  const std::pair<std::string, std::string> cases[] = {
      {"events = [{step = 1, key = 'r', set = {mass = 2}}]", "`key` and `set`"},
      {"events = [{step = 1, key = 'R'}]", "no key 'R'"},
      {"events = [{step = 1, key = 'r', secondary = true}]", "`secondary`"},
      {"events = [{step = 1, release = false}]", "`release`"},
      {"events = [{step = -1, key = 'r'}]", "negative"},
      {"events = [{step = 1, grab = [0, 0, 0, 1, 0, 0, 0, 0], secondary = 'yes'}]", "true or false"},
      {"events = [{step = 999, set = {sprng = 2}}]", "'spring'"},
      {"events = [{step = 1, restart = {sprng = 2}}]", "'spring'"},
      {"events = [{step = 1, set = {pinned = 99}}]", "99"},
      {"camera = [{step = 1, orbit = [0, 0, 1, 0, 0], zoom = 2}]", "'zoom'"},
      {"duration = -5.0", "negative"},
      {"set = {sprng = 2}", "'spring'"},
      {"set = {pinned = 99}", "99"}};
  for (const auto& [line, cause] : cases) {
    const Outcome outcome =
        run_kinelab({"run", folder.write("a.toml", "version = 1\nscene = 'rope'\n" + line)});
    EXPECT_EQ(outcome.status, 2) << line;
    EXPECT_THAT(outcome.errors, AllOf(HasSubstr("a.toml:3: "), HasSubstr(cause)));
  }
}

TEST(RecordingMistakes, WhatTheWindowCanHaveSavedIsNone) {
  const TemporaryFolder folder;
  copy_samples(folder);
  const Recording tiny =
      load_recording(folder.write("a.toml", "version = 1\nscene = 'rope'\nset = {damper = '1e-300'}"));
  EXPECT_EQ(std::get<double>(Player(tiny).simulation.settings().named("damper")), 0);

  const Recording start{"mocap", {{"file", folder / "arm.bvh"}}};
  const Assignment edit{Player(start).simulation.declaration().parameters.back().name, "0.1"};
  Recording edited = start;
  edited.events = {{1, edit}, {2, Assignment{"file", folder / "leg.amc"}}, {3, edit}};
  save_recording(edited, folder / "b.toml");
  EXPECT_EQ(load_recording(folder / "b.toml").events.size(), 3);
}

TEST(ExportJob, CancellingKeepsWholeFramesAndTheEarlierTable) {
  const TemporaryFolder folder;
  std::promise<Recording> recording;
  recording.set_value({.scene = "rope"});
  constexpr int frames = 20'000;
  ExportJob job(recording.get_future(),
                {.frames = frames, .obj = folder / "d", .csv = folder.write("a.csv", "old")}, "a.csv");
  while (job.done() < 3 && !job.has_ended()) std::this_thread::yield();
  job.cancel();
  const ExportJob::Outcome outcome = job.take_outcome();
  EXPECT_THAT(outcome.text, HasSubstr("cancelled"));
  EXPECT_FALSE(outcome.is_error);
  EXPECT_THAT(file_names(folder / "d").size(), AllOf(testing::Ge(3), testing::Lt(frames)));
  EXPECT_THAT(file_names(folder.path()), ElementsAre("a.csv", "d"));
  EXPECT_TRUE(sim::read_file(folder / "a.csv") == "old");
}

// Patches of strong colours, as a player decodes them by the video's own tags.
TEST(Video, HasThePicturesColoursAndAlpha) {
  const TemporaryFolder folder;
  const std::array<std::uint8_t, 4> patches[] = {
      {230, 30, 30, 255}, {20, 200, 60, 255}, {40, 90, 230, 128}, {9, 9, 9, 0}};
  sim::Image image(128, 32, 4);
  for (std::size_t pixel = 0; pixel < image.bytes.size() / 4; ++pixel)
    std::ranges::copy(patches[pixel % 128 / 32], &image.bytes[4 * pixel]);
  for (const std::string name : {"a.mp4", "a.webm"}) {
    Video video(folder / name, 128, 32, 4, 30);
    video.write(image);
    video.finish();
    EXPECT_EQ(
        shell_in(
            folder,
            "ffprobe -v error -of csv=p=0 -show_entries stream=color_space,color_transfer,color_primaries " +
                name)
            .output,
        "bt709,bt709,bt709\n");
    const bool has_alpha = name == "a.webm";  // which only libvpx decodes
    const std::string decoded =
        shell_in(folder, std::string("ffmpeg -v error") + (has_alpha ? " -c:v libvpx-vp9" : "") + " -i " +
                             name + " -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -")
            .output;
    ASSERT_EQ(decoded.size(), image.bytes.size());
    for (int i = 0; i < 16; ++i) {
      const auto& patch = patches[i / 4];
      const int wanted = has_alpha ? patch[i % 4] : i % 4 == 3 ? 255 : patch[i % 4] * patch[3] / 255;
      EXPECT_NEAR(static_cast<std::uint8_t>(decoded[image.offset(16 + 32 * (i / 4), 16) + i % 4]), wanted, 3)
          << name << i;
    }
  }
}

TEST(Video, AFastGifDropsFramesButNeverTheFirst) {
  const TemporaryFolder folder;
  for (const auto& [frames, kept] : {std::pair{2, "1\n"}, {48, "10\n"}}) {
    Video video(folder / "a.gif", 8, 8, 3, 240);
    for (int i = 0; i < frames; ++i) video.write(sim::Image(8, 8, 3));
    video.finish();
    EXPECT_EQ(shell_in(folder,
                       "ffprobe -v error -count_frames -of csv=p=0 -show_entries stream=nb_read_frames a.gif")
                  .output,
              kept);
  }
}

}  // namespace
}  // namespace kinelab::app
