#include "app/simulation/recording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/scene/registry.hpp"
#include "app/scene_file/toml_file.hpp"
#include "app/simulation/custom_integrator.hpp"
#include "app/simulation/first_defaults.hpp"
#include "app/simulation/scene_copy.hpp"
#include "app/simulation/simulation.hpp"
#include "app/terminal/progress.hpp"
#include "sim/core/limits.hpp"
#include "sim/io/output_file.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

namespace fs = std::filesystem;

constexpr int format_version = 3;

// The oldest that holds it, so that as many earlier releases as possible open it.
int version_for(const Recording& recording) {
  if (recording.view || recording.arrangement != Arrangement::none) return 3;
  return recording.file ? 2 : 1;
}

// In the order of Arrangement, after `none`.
constexpr std::array<std::string_view, 3> arrangement_words{"ghost", "side-by-side", "sweep"};

// toml++ would write a float with 17 digits, and an event on many lines.
struct Writer {
  const Declaration& declaration;
  fs::path folder;

  template <class Real>
  static std::string real(Real value) {
    const std::string digits = fmt::format("{}", value);
    return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
  }
  static std::string reals(std::initializer_list<float> values) {
    std::vector<std::string> texts;
    for (const float value : values) texts.push_back(real(value));
    return fmt::format("[{}]", fmt::join(texts, ", "));
  }
  std::string table(const std::vector<Assignment>& assignments) const {
    std::vector<std::string> pairs;
    for (auto set = assignments.begin(); set != assignments.end(); ++set) {
      if (std::ranges::count(set + 1, assignments.end(), set->name, &Assignment::name) > 0) continue;
      pairs.push_back(toml_string(set->name) + " = " +
                      toml_string(names_a_file(declaration, *set)
                                      ? fs::proximate(set->value, folder).generic_string()
                                      : set->value));
    }
    return fmt::format("{{{}}}", fmt::join(pairs, ", "));
  }
  static std::string ray(const Pointer& p) {
    return reals({p.origin.x, p.origin.y, p.origin.z, p.direction.x, p.direction.y, p.direction.z, p.reach,
                  p.spread}) +
           (p.secondary ? ", secondary = true" : "");
  }
  static std::string orbit(const Orbit& o) { return reals({o.yaw, o.pitch, o.zoom, o.pan.x, o.pan.y}); }
  std::string run(const std::vector<Assignment>& assignments, const std::vector<StampedEvent>& events) const {
    std::string text =
        fmt::format("set = {}\n\nevents = [\n", table(with_changed_defaults(declaration, assignments)));
    for (const auto& [step, event] : events)
      text += fmt::format("  {{step = {}, {}}},\n", step, std::visit(*this, event));
    return text + "]\n";
  }

  std::string operator()(const Assignment& event) const { return "set = " + table({event}); }
  std::string operator()(const KeyPress& event) const { return "key = " + toml_string(event.key); }
  std::string operator()(const Grab& event) const { return "grab = " + ray(event.pointer); }
  std::string operator()(const Drag& event) const { return "drag = " + ray(event.pointer); }
  std::string operator()(const Release& /*event*/) const { return "release = true"; }
  std::string operator()(const Seek& event) const { return "seek = " + real(event.time); }
  std::string operator()(const Restart& event) const { return "restart = " + table(event.assignments); }
};

struct Reader {
  const TomlFile& file;
  std::shared_ptr<const SceneType> type;
  fs::path folder;
  const Declaration& declaration = type->declaration;
  std::vector<Assignment> files;   // the scene's, so far
  std::optional<Settings> opened;  // has the parameters that those files add, once they have been needed
  // Changing a file in the past keeps the later events, which may be for the joints of the file before.
  bool has_changed_file = false;

  // Nothing if it cannot be known until the recording plays.
  const Parameter* parameter_named(const toml::node& node, const Assignment& set) {
    if (const Parameter* parameter = declaration.find(set.name)) return parameter;
    if (has_changed_file) return nullptr;
    file.at(node, [&] {
      if (!opened) opened = Simulation(type, files).settings();
      if (opened->declaration().find(set.name) == nullptr) opened->assign(set);  // which says so
    });
    return opened->declaration().find(set.name);
  }

  // A saved run may hold a number that is too near 0 for --set, and must still open.
  void round_tiny_value(const toml::node& node, const Parameter& parameter, Assignment& set) const {
    const std::optional<std::string> rounded = parameter.without_tiny_numbers(set.value);
    if (!rounded) return;
    warn(file.located(node,
                      fmt::format("{}: {} is too small, and is taken as {}", set.name, set.value, *rounded)));
    set.value = *rounded;
  }

  // A person who edits a recording may well write 200 or [0, 5] for "200" or "0,5".
  std::string value_text(const toml::node& node) const {
    if (node.is_boolean()) return to_text(*node.value<bool>());
    if (node.is_number()) return fmt::format("{}", file.number(node));
    if (!node.is_array()) return file.as<std::string>(node, "text or a number").get();
    std::vector<double> numbers;
    for (const toml::node& item : *node.as_array()) numbers.push_back(file.number(item));
    return fmt::format("{}", fmt::join(numbers, ","));
  }

  std::vector<Assignment> assignments(const toml::node& node) {
    std::map<toml::source_position, std::pair<const toml::node*, Assignment>>
        in_order;  // one may undo part of another
    for (const auto& [name, value] : file.as<toml::table>(node, "a table of parameters")) {
      Assignment set{std::string(name.str()), value_text(value)};
      if (names_a_file(declaration, set)) {
        set.value = (folder / set.value).string();
        if (std::error_code error; !fs::exists(set.value, error)) {
          file.fail(
              value,
              fmt::format(
                  "this recording needs the file {}, which is missing; put it back, or correct this line",
                  set.value));
        }
      }
      if (const Parameter* known = declaration.find(set.name);
          known && known->kind == Parameter::Kind::file) {
        files.push_back(set);
        opened.reset();
      }
      in_order[value.source().begin] = {&value, std::move(set)};
    }
    std::vector<Assignment> result;
    for (auto& entry : in_order) {
      const toml::node& value = *entry.second.first;
      Assignment& set = result.emplace_back(std::move(entry.second.second));
      if (const Parameter* parameter = parameter_named(value, set)) {
        round_tiny_value(value, *parameter, set);
        file.at(value, [&] { parameter->parse(set.value); });
      }
    }
    return result;
  }

  template <std::size_t count>
  std::array<float, count> reals(const toml::node& node) const {
    const toml::array& items = file.as<toml::array>(node, "a list of numbers");
    if (items.size() != count)
      file.fail(node, fmt::format("this takes {} numbers, not {}", count, items.size()));
    std::array<float, count> result{};
    for (std::size_t i = 0; i < count; ++i) result[i] = static_cast<float>(file.number(items[i]));
    return result;
  }

  Orbit orbit(const toml::node& node) const {
    const auto r = reals<5>(node);
    if (!(r[2] > 0)) file.fail(node, "the zoom must be more than 0");
    return {r[0], r[1], r[2], {r[3], r[4]}};
  }

  Pointer ray(const toml::node& node, const toml::table& entry) const {
    const auto r = reals<8>(node);
    if (std::abs(std::hypot(r[3], r[4], r[5]) - 1) > 1e-2F ||
        std::hypot(r[0], r[1], r[2]) > sim::limits::coordinate)
      file.fail(node, "a ray is an origin within the limits, a direction of length 1, a reach and a spread");
    if (r[6] < 0 || r[7] < 0) file.fail(node, "a ray's reach and spread must not be negative");
    const toml::node* secondary = entry.get("secondary");
    return {{r[0], r[1], r[2]},
            {r[3], r[4], r[5]},
            r[6],
            r[7],
            secondary != nullptr && file.as<bool>(*secondary, "true or false").get()};
  }

  KeyPress key(const toml::node& node) const {
    const std::string& name = file.as<std::string>(node, "a key's name").get();
    std::vector<std::string> known;
    for (const Key& key : keys_of(declaration)) known.push_back(key.name);
    if (std::ranges::count(known, name) > 0 || (declaration.scene_file && can_be_a_force_key(name)))
      return {name};
    file.fail(node,
              fmt::format("{} has no key {}{}", declaration.name, sim::in_quotes(name),
                          known.empty() ? "" : fmt::format("; its keys are {}", fmt::join(known, " "))));
  }

  Event event(const toml::table& entry) {
    file.allow_only(entry, {"step", "key", "grab", "drag", "secondary", "seek", "restart", "release", "set"});
    std::vector<std::string_view> kinds;
    for (const char* kind : {"key", "grab", "drag", "seek", "restart", "release", "set"}) {
      if (entry.contains(kind)) kinds.emplace_back(kind);
    }
    if (kinds.empty())
      file.fail(entry, "an event needs one of key, grab, drag, release, seek, restart and set");
    if (kinds.size() > 1) {
      file.fail(entry, fmt::format("this event has `{}`; give each an event of its own, with the same step",
                                   fmt::join(kinds, "` and `")));
    }
    const std::string_view kind = kinds[0];
    const toml::node& node = *entry.get(kind);
    if (kind == "grab") return Grab{ray(node, entry)};
    if (kind == "drag") return Drag{ray(node, entry)};
    if (entry.contains("secondary")) file.fail(entry, "`secondary` goes only with `grab` or `drag`");
    if (kind == "key") return key(node);
    if (kind == "restart") return Restart{assignments(node)};
    if (kind == "release") {
      if (!file.as<bool>(node, "true").get())
        file.fail(node, "`release` must be true; or leave the event out");
      return Release{};
    }
    if (kind == "seek") {
      if (declaration.dt)
        warn(
            file.located(node, fmt::format("`seek` does nothing in {}, which is no clip", declaration.name)));
      return Seek{file.number(node)};
    }
    const std::vector<Assignment> set = assignments(node);
    if (set.size() != 1)
      file.fail(entry, "an event's `set` takes one parameter; give each an event of its own");
    has_changed_file |= !files.empty() && files.back() == set[0];
    return set[0];
  }

  // Calls read(step, entry) for each entry of a list that is in order of steps.
  template <class Read>
  void each_entry(const toml::table& table, std::string_view name, const Read& read) const {
    if (!table.contains(name)) return;
    std::int64_t earliest = 0;
    for (const toml::node& node : file.as<toml::array>(*table.get(name), "a list")) {
      const toml::table& entry = file.as<toml::table>(node, "a table");
      const std::int64_t step = file.as<std::int64_t>(file.required(entry, "step"), "a whole number").get();
      if (step < 0) file.fail(entry, "a step must not be negative");
      if (step < earliest)
        file.fail(entry, fmt::format("steps must be in order, and {} comes after {}", step, earliest));
      read(earliest = step, entry);
    }
  }

  // The `set` and `events` of a table, into a Recording or one of its other runs.
  template <class Run>
  void read_run(const toml::table& table, Run& run) {
    if (const auto* set = table.get("set")) {
      run.assignments = assignments(*set);
      run.source.set_line = TomlFile::line_of(*set);
    }
    each_entry(table, "events", [&](std::int64_t step, const toml::table& entry) {
      run.events.push_back({step, event(entry)});
      run.source.event_lines.push_back(TomlFile::line_of(entry));
    });
    run.assignments = with_first_defaults(declaration, std::move(run.assignments));
    if (table.contains("set")) run.source.assignments = static_cast<int>(run.assignments.size());
  }
};

Arrangement arrangement_named(const TomlFile& file, const toml::node& node) {
  const std::string& word = file.as<std::string>(node, "text").get();
  const auto place = std::ranges::find(arrangement_words, word) - arrangement_words.begin();
  if (place == std::ssize(arrangement_words))
    file.fail(node,
              fmt::format("`compare` takes ghost, side-by-side or sweep, not {}", sim::in_quotes(word)));
  return static_cast<Arrangement>(place + 1);
}

void read_other_runs(const TomlFile& file, Recording& recording) {
  const toml::table& root = file.root();
  const toml::node* compare = root.get("compare");
  if (compare != nullptr) recording.arrangement = arrangement_named(file, *compare);
  const bool is_sweep = recording.arrangement == Arrangement::sweep;
  if (!is_sweep && root.contains("swept")) file.fail(*root.get("swept"), "`swept` needs compare = \"sweep\"");
  if (compare == nullptr) {
    if (root.contains("other"))
      file.fail(*root.get("other"), "[[other]] needs `compare`, to say how to show it");
    return;
  }
  if (is_sweep) {
    if (!root.contains("swept")) file.fail(*compare, "a sweep needs `swept`, the name of its parameter");
    recording.swept = file.as<std::string>(*root.get("swept"), "a parameter's name").get();
  }
  const auto require_swept = [&](const toml::node& node, const std::vector<Assignment>& assignments) {
    if (is_sweep && std::ranges::count(assignments, recording.swept, &Assignment::name) == 0)
      file.fail(node,
                fmt::format("each run of this sweep needs {} in its `set`", sim::in_quotes(recording.swept)));
  };
  require_swept(is_sweep ? *root.get("swept") : *compare, recording.assignments);
  if (const toml::node* others = root.get("other")) {
    for (const toml::node& node : file.as<toml::array>(*others, "a list of tables, each headed [[other]]")) {
      if (recording.others.size() == (is_sweep ? most_compared_runs - 1 : 1))
        file.fail(node, fmt::format("this run is one too many: a branch has 2, and a sweep up to {}",
                                    most_compared_runs));
      const toml::table& table = file.as<toml::table>(node, "a table");
      file.allow_only(table, {"set", "events"});
      Recording::OtherRun& run = recording.others.emplace_back();
      run.source.file = recording.source.file;
      Reader{file, recording.type(), run.source.file.parent_path()}.read_run(table, run);
      require_swept(node, run.assignments);
    }
  }
  if (recording.others.empty()) file.fail(*compare, "`compare` needs another run, in a table [[other]]");
}

}  // namespace

std::string Recording::Source::located(int line, std::string_view cause) const {
  return fmt::format("{}:{}: {}", file.string(), line, cause);
}

std::shared_ptr<const SceneType> Recording::type() const {
  auto own = file ? std::make_shared<const SceneType>(scene_type_of(file)) : shared_scene_type(scene);
  return integrator ? std::make_shared<const SceneType>(with_custom_integrator(*own, integrator)) : own;
}

Recording start_of(const Settings& settings, std::vector<Assignment> assignments) {
  const Declaration& scene = settings.declaration();
  return {.scene = scene.name,
          .assignments = std::move(assignments),
          .seed = settings.seed(),
          .file = scene.scene_file,
          .integrator = scene.custom_integrator};
}

Recording start_of(std::shared_ptr<const SceneFile> file) {
  Recording recording{.scene = file->path.string()};
  recording.file = std::move(file);
  return recording;
}

std::vector<Assignment> assignments_of(const Event& event) {
  if (const auto* assignment = std::get_if<Assignment>(&event)) return {*assignment};
  if (const auto* restart = std::get_if<Restart>(&event)) return restart->assignments;
  return {};
}

bool names_a_file(const Declaration& declaration, const Assignment& assignment) {
  const Parameter* parameter = declaration.find(assignment.name);
  return parameter != nullptr && parameter->kind == Parameter::Kind::file && !assignment.value.empty();
}

void Recording::hold_camera(const Orbit& orbit) {
  camera = {{0, orbit}};
  view.reset();
}

Orbit Recording::orbit_at(std::int64_t step) const {
  if (view) return *view;
  const auto next = std::ranges::lower_bound(camera, std::max<std::int64_t>(step, 1), {}, &CameraMove::step);
  return next == camera.begin() ? Orbit{} : std::prev(next)->orbit;
}

void save_recording(const Recording& recording, const fs::path& path) {
  if (recording.integrator)
    throw sim::InputError(fmt::format("a recording cannot hold {}", recording.integrator->name()));
  sim::OutputFile file(path);
  const std::shared_ptr<const SceneType> type = recording.type();
  const Writer writer{type->declaration, fs::absolute(path).parent_path()};
  const std::string scene =
      recording.file ? fs::proximate(fs::absolute(recording.file->path), writer.folder).generic_string()
                     : recording.scene;
  file.write(fmt::format(
      "# A kinelab recording. Play it with `kinelab open FILE`, or export it with `kinelab run FILE`.\n"
      "version = {}\nscene = {}\nseed = {}\nduration = {}\n",
      version_for(recording), toml_string(scene), recording.seed, Writer::real(recording.duration)));
  if (recording.view) file.write(fmt::format("view = {}\n", Writer::orbit(*recording.view)));
  if (recording.arrangement != Arrangement::none)
    file.write(fmt::format("compare = \"{}\"\n",
                           arrangement_words.at(static_cast<std::size_t>(recording.arrangement) - 1)));
  if (recording.arrangement == Arrangement::sweep)
    file.write(fmt::format("swept = {}\n", toml_string(recording.swept)));
  file.write(writer.run(recording.assignments, recording.events) + "\ncamera = [\n");
  for (const auto& [step, orbit] : recording.camera)
    file.write(fmt::format("  {{step = {}, orbit = {}}},\n", step, Writer::orbit(orbit)));
  file.write("]\n");
  for (const Recording::OtherRun& other : recording.others)
    file.write("\n[[other]]\n" + writer.run(other.assignments, other.events));
  if (recording.file) file.write(copy_as_toml(*recording.file));
  file.commit();
}

bool is_recording(const fs::path& path) {
  return parse_toml(sim::read_file(path), path.string()).contains("scene");
}

Recording load_recording(const fs::path& path) {
  const TomlFile file(path, "recording", format_version);
  const toml::table& root = file.root();
  file.allow_only(root, {"version", "scene", "seed", "duration", "set", "events", "camera", "copy", "view",
                         "compare", "swept", "other"});
  for (const char* key : {"view", "compare", "swept", "other"}) {
    if (root.contains(key) && file.number(*root.get("version")) < 3)
      file.fail(*root.get(key), fmt::format("`{}` needs version = 3", key));
  }

  Recording recording{.source = {path}};
  const toml::node& scene = file.required(root, "scene");
  recording.scene = file.as<std::string>(scene, "a scene's name").get();
  if (const toml::node* copy = root.get("copy")) {
    recording.scene = (path.parent_path() / recording.scene).lexically_normal().string();
    recording.file = read_copy(file, *copy, recording.scene);
  } else {
    file.at(scene, [&] { scene_type(recording.scene); });
  }
  Reader reader{file, recording.type(), path.parent_path()};
  if (const auto* seed = root.get("seed")) {
    if (file.number(*seed) < 0) file.fail(*seed, "the seed must not be negative");
    recording.seed = file.as<std::int64_t>(*seed, "a whole number").get();
  }
  if (const auto* duration = root.get("duration")) {
    recording.duration = file.number(*duration);
    if (recording.duration < 0) file.fail(*duration, "the duration must not be negative");
  }
  reader.read_run(root, recording);
  reader.each_entry(root, "camera", [&](std::int64_t step, const toml::table& entry) {
    file.allow_only(entry, {"step", "orbit"});
    recording.camera.push_back({step, reader.orbit(file.required(entry, "orbit"))});
  });
  if (const auto* view = root.get("view")) recording.view = reader.orbit(*view);
  read_other_runs(file, recording);
  return recording;
}

}  // namespace kinelab::app
