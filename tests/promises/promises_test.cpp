// Holds this build to what each release wrote down in its folder here. docs/testing.md describes the folders.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/scene/registry.hpp"
#include "app/simulation/player.hpp"
#include "app/window/preferences.hpp"
#include "sim/io/text.hpp"
#include "tests/app/helpers.hpp"

namespace kinelab::app {
namespace {

using namespace test;
using Json = nlohmann::json;
namespace fs = std::filesystem;

std::string promised(const fs::path& relative) { return source_path("tests/promises" / relative); }

std::vector<std::string> releases() {
  std::vector<std::string> names = file_names(promised(""));
  std::erase_if(names, [](const std::string& name) { return !fs::is_directory(promised(name)); });
  return names;
}

// Those in this subfolder of every release, such as "0.1.0/motion/rope".
std::vector<std::string> recordings_in(const std::string& subfolder) {
  std::vector<std::string> paths;
  for (const fs::path release : releases()) {
    for (const fs::path name : file_names(promised(release / subfolder))) {
      if (name.extension() == ".toml") paths.push_back(release / subfolder / name.stem());
    }
  }
  return paths;
}

std::vector<std::string> lines_of(const std::string& path) {
  const std::string text = sim::read_file(path);
  const std::vector<std::string_view> lines = sim::split(sim::trimmed(text), '\n');
  return {lines.begin(), lines.end() - (lines.back().empty() ? 1 : 0)};
}

Json scenes_of(const fs::path& release) {
  return Json::parse(sim::read_file(promised(release / "scenes.json")));
}

Json entry_named(const Json& entries, const Json& name) {
  for (const Json& entry : entries) {
    if (entry["name"] == name) return entry;
  }
  return {};
}

// As it would be given to --set.
std::string typed(const Json& value) {
  if (value.is_string()) return value;
  return value.is_array() ? to_text(value.get<std::vector<double>>()) : value.dump();
}

TEST(Promises, OnlyHeadersThatAReleaseUsesOrTheManualListsAreInstalled) {
  std::vector<std::string> used;
  for (const fs::path release : releases()) {
    for (const std::string& name : file_names(promised(release / "program"))) {
      for (const std::string& line : lines_of(promised(release / "program" / name))) {
        if (line.starts_with("#include \"sim/")) used.emplace_back(sim::split(line, '"')[1]);
      }
    }
  }
  // The manual has a row for each of the public headers.
  const std::string manual = sim::read_file(source_path("docs/library.md"));
  for (const std::string& header : lines_of(source_path("cmake/installed-headers.txt"))) {
    const bool is_documented = header.starts_with("include/") &&
                               manual.find("| [`<" + header.substr(8) + ">`]") != std::string::npos;
    EXPECT_TRUE(is_documented || std::ranges::count(used, header) > 0) << header << " would become a promise";
  }
}

class PromisedInterface : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, PromisedInterface, testing::ValuesIn(releases()), test_name);

TEST_P(PromisedInterface, HeadersAreStillInstalled) {
  const std::vector<std::string> installed = lines_of(source_path("cmake/installed-headers.txt"));
  for (const std::string& header : lines_of(promised(GetParam() + "/headers.txt")))
    EXPECT_EQ(std::ranges::count(installed, header), 1) << header;
}

TEST_P(PromisedInterface, CommandsKeepTheirOptions) {
  for (const std::string& line : lines_of(promised(GetParam() + "/commands.txt"))) {
    const std::vector<std::string_view> words = sim::split(line, ' ');
    const Outcome help = run_kinelab({std::string(words[0]), "--help"});
    EXPECT_THAT(help.output, HasSubstr(fmt::format("kinelab {} ", words[0])));
    for (const std::string_view option : std::span(words).subspan(1))
      EXPECT_THAT(help.output, testing::ContainsRegex(fmt::format("\n  (-.,)?{}[ ,\n]", option))) << words[0];
  }
}

TEST_P(PromisedInterface, ScenesKeepTheirNamesAndUnits) {
  const Json present = Json::parse(run_kinelab({"list", "--json"}).output);
  for (const Json& scene : scenes_of(GetParam())) {
    Json now = entry_named(present, scene["name"]);
    for (const char* list : {"parameters", "keys", "probes", "presets"}) {
      for (const Json& entry : scene[list]) {
        Json kept = entry_named(now[list], entry["name"]);
        for (const char* field : {"name", "type", "unit"})
          EXPECT_EQ(kept[field], entry.value(field, Json())) << scene["name"] << ": " << entry["name"];
      }
    }
  }
}

TEST_P(PromisedInterface, ParametersTakeTheirChoicesAndTheEndsOfTheirSliders) {
  for (const Json& scene : scenes_of(GetParam())) {
    const Declaration& declaration = scene_type(typed(scene["name"])).declaration;
    for (const Json& parameter : scene["parameters"]) {
      const Parameter* kept = declaration.find(typed(parameter["name"]));
      ASSERT_NE(kept, nullptr) << scene["name"] << ": " << parameter["name"];
      Json values = parameter.value("choices", Json::array());
      for (const char* field : {"min", "max"}) {
        if (parameter.contains(field)) values.push_back(parameter[field]);
      }
      for (const Json& value : values)
        EXPECT_EQ(error_of([&] { kept->parse(typed(value)); }), "(no error)") << declaration.name;
    }
  }
}

TEST_P(PromisedInterface, SettingsOpenWhole) {
  const std::string path = promised(GetParam() + "/settings.toml");
  const TemporaryFolder folder;
  save_preferences(load_preferences(path), folder / "loaded.toml");
  save_preferences({}, folder / "defaults.toml");
  for (const std::string& line : lines_of(path)) {
    if (line.starts_with("version")) continue;
    EXPECT_THAT(lines_of(folder / "loaded.toml"), testing::Contains(line));
    EXPECT_THAT(lines_of(folder / "defaults.toml"), testing::Not(testing::Contains(line)))
        << "it proves nothing";
  }
}

class PromisedRecording : public testing::TestWithParam<std::string> {
 protected:
  const std::string path_ = promised(GetParam() + ".toml");
  const TemporaryFolder folder_;
};
INSTANTIATE_TEST_SUITE_P(, PromisedRecording, testing::ValuesIn(recordings_in("recordings")), test_name);

// Every line that was read comes out again, and every key and change means something to the scene.
TEST_P(PromisedRecording, OpensWhole) {
  const Recording recording = load_recording(path_);
  save_recording(recording, folder_ / "again.toml");
  const std::vector<std::string> saved = lines_of(folder_ / "again.toml");
  for (const std::string& line : lines_of(path_)) {
    if (line.starts_with("set") || line.starts_with("version") || line.starts_with('#')) continue;
    EXPECT_EQ(std::ranges::count(saved, line), std::ranges::count(lines_of(path_), line)) << line;
  }
  Simulation simulation(recording.scene, recording.assignments, recording.seed);
  for (const auto& [step, event] : recording.events) {
    const bool is_mouse = std::holds_alternative<Grab>(event) || std::holds_alternative<Drag>(event) ||
                          std::holds_alternative<Release>(event);
    EXPECT_TRUE(simulation.apply(event) || is_mouse) << "at step " << step;
    simulation.step();
  }
  EXPECT_TRUE(runs({"run", path_, "--frames", "2", "--csv", folder_ / "a.csv"}));
}

TEST_P(PromisedRecording, OpensWithTheValuesThatItWasMadeWith) {
  const Recording recording = load_recording(path_);
  const Simulation simulation(recording.scene, recording.assignments);
  const std::vector<std::string> lines = lines_of(path_);
  const std::string set = *std::ranges::find_if(lines, [](auto& line) { return line.starts_with("set = "); });
  const Json scene = entry_named(scenes_of(*fs::path(GetParam()).begin()), recording.scene);
  for (const Json& parameter : scene["parameters"]) {
    const std::string name = parameter["name"], before = fmt::format(R"("{}" = ")", name);
    const std::size_t at = set.find(before);
    const std::string wanted = at == std::string::npos
                                   ? typed(parameter["default"])
                                   : std::string(sim::split(std::string_view(set).substr(at), '"')[3]);
    const std::string value = to_text(simulation.settings().named(name));
    const bool is_decided_by_the_file = simulation.declaration().find(name)->initial !=
                                        scene_type(recording.scene).declaration.find(name)->initial;
    if (parameter["type"] == "file") {
      EXPECT_EQ(fs::path(value).filename(), wanted);
    } else if (!is_decided_by_the_file) {
      EXPECT_EQ(value, to_text(simulation.declaration().find(name)->parse(wanted)))
          << "add " << name << "=" << wanted << " to app/simulation/first_defaults.cpp";
    }
  }
}

TEST(Promises, ANewRecordingOpensWithThePresentDefaults) {
  const TemporaryFolder folder;
  for (const std::string& scene : scene_names()) {
    save_recording({scene}, folder / "a.toml");
    const Declaration& declaration = scene_type(scene).declaration;
    for (const auto& [name, value] : load_recording(folder / "a.toml").assignments)
      EXPECT_EQ(value, to_text(declaration.find(name)->initial)) << scene << ": " << name;
  }
}

// A second of a scene without contact, at four frames a second.
class PromisedMotion : public testing::TestWithParam<std::string> {
 protected:
  static constexpr int fps = 4;

  // As a share of the largest number of its kind.
  static double tolerance() {
    const fs::path run = promised(GetParam());
    for (const auto& row : read_table(run.parent_path() / "tolerances.csv").rows) {
      if (row[0] == run.filename()) return std::stod(row[1]);
    }
    return 0;
  }

  static double largest(const CsvTable& table, const std::vector<std::string>& names) {
    double most = 0;
    for (const std::string& name : names) {
      for (const double value : column(table, name)) most = std::max(most, std::abs(value));
    }
    return most;
  }

  static void expect_probes(const std::vector<Simulation>& frames) {
    const CsvTable table = read_table(promised(GetParam() + ".csv"));
    for (const Probe& measured : frames[0].declaration().probes) {
      const std::string& name = measured.name;
      const bool is_about_the_solver =
          name == "substeps_taken" || name == "iterations" || name.starts_with("divergence");
      if (is_about_the_solver || std::ranges::count(table.header, name) == 0) continue;
      for (std::size_t frame = 0; frame < frames.size(); ++frame) {
        EXPECT_NEAR(probe(frames[frame], name), column(table, name).at(frame),
                    tolerance() * std::max(largest(table, {name}), 0.01))
            << name << " at frame " << frame;
      }
    }
  }

  // place(simulation, name) gives one vertex or joint.
  template <class Place>
  static void expect_points(const std::vector<Simulation>& frames, const std::string& ending,
                            const Place& place) {
    if (!fs::exists(promised(GetParam() + ending))) return;
    const CsvTable table = read_table(promised(GetParam() + ending));
    const double allowed = tolerance() * largest(table, {"x", "y", "z"});
    for (const auto& row : table.rows) {
      EXPECT_TRUE(is_near(place(frames.at(std::stoi(row[0])), row[1]),
                          {std::stod(row[2]), std::stod(row[3]), std::stod(row[4])}, allowed))
          << row[1] << " at frame " << row[0];
    }
  }
};
INSTANTIATE_TEST_SUITE_P(, PromisedMotion, testing::ValuesIn(recordings_in("motion")), test_name);

TEST_P(PromisedMotion, IsKeptOnEveryInstructionSet) {
  const Recording recording = load_recording(promised(GetParam() + ".toml"));
  on_every_instruction_set([&] {
    Player player(recording);
    std::vector<Simulation> frames;
    for (int frame = 0; frame <= fps; ++frame) {
      player.show_frame(frame, fps, recording.events);
      frames.push_back(player.simulation);
    }
    expect_probes(frames);
    expect_points(frames, ".vertices.csv", [](const Simulation& at, const std::string& vertex) {
      return body_of(at).vertices.at(std::stoi(vertex));
    });
    expect_points(frames, ".joints.csv", [](const Simulation& at, const std::string& name) {
      const std::vector<JointPosition> joints = at.joints();
      return joints.at(std::ranges::find(joints, name, &JointPosition::name) - joints.begin()).position;
    });
  });
}

}  // namespace
}  // namespace kinelab::app
