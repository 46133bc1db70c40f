// What a scene file means, and what is said of one that is wrong.
#include <nlohmann/json.hpp>

#include "tests/app/scene_file_helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> warnings_of(const std::string& text) { return scene_from(text).scene().warnings(); }

TEST(SceneFile, AMistakeGivesItsLineItsCauseAndTheNearestName) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"[clth.a]", "4: there is no kind 'clth'; did you mean 'cloth'?"},
      {"[ball.a]\nradus = 1", "5: a: a ball has no key 'radus'; did you mean 'radius'?"},
      {"fabric = 'denm'", "did you mean 'denim'?"},
      {"color = 'bleu'", "4: flag.color: 'bleu' is not"},
      {"color = [255, 0, 0]", "4: flag.color: red, green and blue must each be from 0 to 1"},
      {"density = '0.2'", "4: flag.density: it takes a number, with no quotes"},
      {"density = -1", "4: flag.density: it must be at least"},
      {"density = nan", "4: this number is not finite"},
      {"size = [1, 1, 1]", "4: flag.size: it takes 2 numbers"},
      {"size = [1, 1]\nradius = 1", "5: flag: `radius` takes the place of `size`"},
      {"scale = [1, 2]", "4: flag.scale: it takes 1 or 3 numbers"},
      {"mesh = 'gone.obj'", "4: cannot read"},
      {"edge = 1e-9", "particles in all is over the limit of 2000000"},
      {"size = [1, 1", "a.toml:4: "},
      {"[ball]\nradius = 1", "4: a ball needs a table with a name"},
      {"[[ball]]", "4: a ball needs a table with a name"},
      {"[ball.flag]", "4: the cloth on line 2 is already named 'flag'"},
      {"[ball.'a.b']", "4: 'a.b' cannot be a name"},
      {"[pin.a]", "4: a.body: this is missing"},
      {"[pin.a]\nbody = 'flg'", "5: a.body: nothing is named 'flg'; did you mean 'flag'?"},
      {"[pin.a]\nbody = 'flag'\nto = 'a'", "6: a.to: 'a' is a pin"},
      {"[pin.a]\nbody = 'flag'\nto = 'flag'", "6: a.to: a body cannot be pinned to itself"},
      {"[pin.a]\nbody = 'flag'\nbox = [[5, 5, 5], [6, 6, 6]]",
       "6: a.box: this selects nothing; flag starts within"},
      {"[pin.a]\nbody = 'flag'\nindices = []", "6: a.indices: this selects nothing"},
      {"[pin.a]\nbody = 'flag'\nindices = [0.5]", "6: a.indices: 0.5 is not a whole number"},
      {"[probe.a]\nbody = 'flag'\nindices = [9999]", "6: a.indices: flag has no particle 9999"},
      {"[probe.a]\nbody = 'flag'\nside = 'top'", "6: a.side: flag is flat that way"},
      {"[probe.a]\nbody = 'flag'\nside = 'end'", "6: a.side: flag has no side 'end'"},
      {"[probe.a]\nbody = 'flag'\nnear = [0, 0, 0]\nside = 'left'",
       "7: a.side: it selects by `near` and `side`"},
      {"mesh = 'patch.obj'\n[pin.a]\nbody = 'flag'\nindices = [4]",
       "7: a.indices: no face of flag uses its vertex 4"},
      {"[points.a]\npositions = [[0, 1, 0]]\nsprings = [[0, 1]]", "6: a.springs: there is no point 1"},
      {"[points.a]\npositions = [[0, 1, 0]]\nmass = [1, 2]",
       "6: a.mass: it takes one number, or one for each"},
      {"[collider.a]\nkeys = [{time = 1, positon = [0, 0, 0]}]",
       "5: the key 'positon' is unknown; did you mean"},
      {"[collider.a]\nkeys = [{time = 1}, {time = 1}]", "5: a.keys: the times must rise"},
      {"[force.a]\nbody = 'flag'\nkey = 'space'", "6: a.key: it takes one letter or digit"},
      {"[exact.a]\nof = 'flag.max_strian'",
       "5: a.of: there is no column 'flag.max_strian'; did you mean 'flag.max_strain'?"},
      {"[camera]\nfollow = 'flg'", "5: camera.follow: nothing is named 'flg'"}};
  for (const auto& [ending, message] : mistakes) {
    const std::string text = fmt::format("version = 1\n[cloth.flag]\nposition = [0, 1, 0]\n{}", ending);
    EXPECT_THAT(error_of([&] { scene_from(text); }), AllOf(HasSubstr("a.toml:"), HasSubstr(message)))
        << ending;
  }
}

TEST(SceneFile, AMistakeIsOneLineWithStatus2InEveryCommand) {
  const TemporaryFolder folder;
  const std::string path = folder.write("a.toml", "version = 1\n[world]\ngravty = 1\n");
  for (const auto& command : std::vector<std::vector<std::string>>{
           {"run", path}, {"open", path}, {"list", path}, {"sweep", path, "--vary", "world.drag=1,2"}}) {
    const Outcome outcome = run_kinelab(command);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.errors,
              "kinelab: " + path + ":3: world: a world has no key 'gravty'; did you mean 'gravity'?\n");
  }
}

TEST(SceneFile, WhatIsPastALimitIsRefused) {
  std::string crowd, deep = "a";
  for (int i = 0; i < 1001; ++i) crowd += fmt::format("[ball.b{}]\n", i);
  for (int i = 0; i < 200'000; ++i) deep += ".a";
  const std::pair<std::string, const char*> files[] = {
      {crowd, "1001 things is over the limit of 1000"},
      {std::string(SceneFile::most_bytes + 1, '#'), "bytes in the scene file"},
      {deep + " = 1", "a key has over 1000 parts"},
      {"lattice.a.count = [1000, 1, 1500]\nlattice.b.count = [1000, 1, 1500]",
       "2: b: 3000000 particles in all"},
      {"version = 2", "from a later kinelab"}};
  for (const auto& file : files)
    EXPECT_THAT(error_of([&] { scene_from(file.first); }), HasSubstr(file.second));
}

TEST(SceneFile, WhatWasProbablyNotMeantGetsAWarning) {
  const std::string box = "collider.crate = {size = [1, 1, 1], position = [0, 0.5, 0]}\n";
  const std::pair<std::string, const char*> doubts[] = {
      {"cloth.a = {mesh = 'patch.obj', scale = 400}",
       "1: a: it is 80 m across; if its numbers are centimetres, add `scale = 0.01`"},
      {"ball.a = {}", "it starts 0.1 m inside the ground"},
      {box + "ball.a.position = [0, 0.5, 0]", "2: a: it starts inside the collider 'crate'"},
      {box + "ball.a.position = [0, 1.05, 0]", "inside or across the collider 'crate'"},
      {box + "cloth.a = {size = [2, 2], position = [0, 0.4, 0]}", "inside or across the collider 'crate'"},
      {"collider.t.mesh = 'table.obj'\npoints.a.positions = [[0, 0.38, 0]]", "inside the collider 't'"},
      {"collider.s = {radius = 0.2, position = [0.5, 1, 0]}\nrope.a = {}", "across the collider 's'"},
      {"ball.a.position = [0, 1, 0]\nball.b.position = [0.1, 1, 0]",
       "2: b: it starts inside or across the ball 'a'"},
      {"cloth.a.position = [0, 1, 0]\ncloth.b = {position = [0, 1.01, 0], rotation = [40, 0, 0]}",
       "across the cloth 'a'"},
      {"collider.a = {shape = 'box', radius = 1}", "a.radius: a box has no use for this"}};
  for (const auto& [text, warning] : doubts)
    EXPECT_THAT(warnings_of(text), ElementsAre(HasSubstr(warning))) << text;
  for (const std::string& touching :
       {box + "ball.a.position = [0, 1.1, 0]", box + "cloth.a.position = [0, 1, 0]",
        std::string("ball.a.position = [0, 0.1, 0]\nball.b.position = [0.2, 0.1, 0]"),
        std::string("collider.t.mesh = 'table.obj'\nball.a.position = [0, 0.1, 0]")})
    EXPECT_THAT(warnings_of(touching), IsEmpty()) << touching;
}

TEST(SceneFile, AFileSavedOnWindowsRunsTheSame) {
  const std::string text =
      replaced(sim::read_file(scene_sample("patch.toml")), "\"patch.obj", "\".\\\\patch.obj");
  EXPECT_EQ(fingerprint(scene_from(as_saved_on_windows(text))),
            fingerprint(scene_from(sim::read_file(scene_sample("patch.toml")))));
}

TEST(SceneFile, AThingIsScaledThenTurnedAboutXYAndZThenMoved) {
  const Simulation simulation = scene_from(R"(
    probe.p = {body = "a"}
    points.a = {positions = [[1, 2, 3]], scale = [2, 1, 1], rotation = [90, 90, 0], position = [10, 20, 30]})");
  EXPECT_TRUE(is_near({probe(simulation, "p.x"), probe(simulation, "p.y"), probe(simulation, "p.z")},
                      {12, 17, 28}, 1e-5));
}

TEST(SceneFile, ASideIsTheOneBeforeTheSheetIsPlaced) {
  const std::tuple<const char*, double, double> sides[] = {
      {"left", -1, 5}, {"right", 1, 5}, {"back", 0, 5.5}, {"front", 0, 4.5}};
  for (const auto& [side, x, y] : sides) {
    const Simulation simulation = scene_from(
        "cloth.a = {size = [2, 1], rotation = [90, 0, 0], position = [0, 5, 0]}\nprobe.p.body = 'a'",
        {{"p.side", side}});
    EXPECT_TRUE(is_near({probe(simulation, "p.x"), probe(simulation, "p.y"), 0}, {x, y, 0}, 1e-5)) << side;
  }
}

TEST(SceneFile, EveryValueIsAParameterAndIsWrittenBackAsItWasRead) {
  const std::string path = source_path("tests/promises/scene-file-1.toml");
  const nlohmann::json parameters =
      nlohmann::json::parse(run_kinelab({"list", path, "--json"}).output)[0]["parameters"];
  const auto file = read_scene_file(path);
  for (const Thing& thing : file->things) {
    for (std::size_t i = 0; i < thing.values.size(); ++i) {
      const FileKey& key = thing.kind->keys[i];
      EXPECT_EQ(parameters.at(thing.first_parameter + i)["name"], thing.name + "." + key.parameter.name);
      if (thing.lines[i] == 0) continue;
      const std::string text =
          fmt::format("[{}{}]\n{} = {}", thing.kind->name, thing.kind->is_single() ? "" : "." + thing.name,
                      key.parameter.name, toml_text(key, thing.values[i]));
      EXPECT_EQ(read_scene_text("a", text)->find(thing.name)->values[i], thing.values[i]) << text;
    }
  }
}

TEST(SceneFile, TheManualHasEveryKey) {
  EXPECT_TRUE(sim::read_file(source_path("docs/scene-files.md"))
                  .ends_with(run_kinelab({"list", "--file-keys"}).output))
      << "run: scripts/update-reference";
}

// Neither file may be edited: they stand for what users have saved.
TEST(Promises, ASceneFileOfVersion1AndARecordingOfVersion2KeepTheirMotion) {
  const CsvTable promised = read_table(source_path("tests/promises/scene-file-1.csv"));
  const CsvTable file = table_of_run(source_path("tests/promises/scene-file-1.toml"),
                                     {"--fps", "5", "--frames", "6", "--press", "p@1"});
  for (const std::string& name : promised.header) {
    for (std::size_t row = 0; row < promised.rows.size(); ++row)
      EXPECT_NEAR(column(file, name).at(row), column(promised, name)[row], 0.01) << name << ", row " << row;
  }
  const CsvTable recorded = table_of_run(source_path("tests/promises/recording-2.toml"), {});
  EXPECT_NEAR(column(recorded, "all.y").back(), 1 - 2 * 0.5 * 0.5 / 2, 0.002);
}

}  // namespace
}  // namespace kinelab::app
