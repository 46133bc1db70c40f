#include "app/session/recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "app/scene/registry.hpp"
#include "app/session/first_defaults.hpp"
#include "app/session/toml_file.hpp"
#include "sim/core/limits.hpp"
#include "sim/io/output_file.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

namespace fs = std::filesystem;

constexpr int format_version = 1;

bool names_a_file(const Declaration& declaration, const Assignment& assignment) {
  const Parameter* parameter = declaration.find(assignment.name);
  return parameter != nullptr && parameter->kind == Parameter::Kind::file && !assignment.value.empty();
}

// toml++ would write a float with 17 digits, and an event on many lines.
struct Writer {
  const Declaration& declaration;
  fs::path folder;

  static std::string text(const std::string& value) {
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value(value), toml::format_flags::allow_unicode_strings);
    return stream.str();
  }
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
      pairs.push_back(
          text(set->name) + " = " +
          text(names_a_file(declaration, *set) ? fs::proximate(set->value, folder).string() : set->value));
    }
    return fmt::format("{{{}}}", fmt::join(pairs, ", "));
  }
  static std::string ray(const Pointer& p) {
    return reals({p.origin.x, p.origin.y, p.origin.z, p.direction.x, p.direction.y, p.direction.z, p.reach,
                  p.spread}) +
           (p.secondary ? ", secondary = true" : "");
  }

  std::string operator()(const Assignment& event) const { return "set = " + table({event}); }
  std::string operator()(const KeyPress& event) const { return "key = " + text(event.key); }
  std::string operator()(const Grab& event) const { return "grab = " + ray(event.pointer); }
  std::string operator()(const Drag& event) const { return "drag = " + ray(event.pointer); }
  std::string operator()(const Release& /*event*/) const { return "release = true"; }
  std::string operator()(const Seek& event) const { return "seek = " + real(event.time); }
  std::string operator()(const Restart& event) const { return "restart = " + table(event.assignments); }
};

struct Reader {
  const TomlFile& file;
  const Declaration& declaration;
  fs::path folder;

  // A person who edits a recording may well write 200 or [0, 5] for "200" or "0,5".
  std::string value_text(const toml::node& node) const {
    if (node.is_boolean()) return to_text(*node.value<bool>());
    if (node.is_number()) return to_text(file.number(node));
    if (!node.is_array()) return file.as<std::string>(node, "text or a number").get();
    std::vector<double> numbers;
    for (const toml::node& item : *node.as_array()) numbers.push_back(file.number(item));
    return to_text(numbers);
  }

  std::vector<Assignment> assignments(const toml::node& node) const {
    std::map<toml::source_position, Assignment> in_order;  // one may undo part of another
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
      if (const Parameter* parameter = declaration.find(set.name))
        file.at(value, [&] { parameter->parse(set.value); });
      in_order[value.source().begin] = std::move(set);
    }
    std::vector<Assignment> result;
    for (auto& [place, set] : in_order) result.push_back(std::move(set));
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

  Pointer ray(const toml::node& node, const toml::table& entry) const {
    const auto r = reals<8>(node);
    if (std::abs(std::hypot(r[3], r[4], r[5]) - 1) > 1e-2F ||
        std::hypot(r[0], r[1], r[2]) > sim::limits::coordinate)
      file.fail(node, "a ray is an origin within the limits, a direction of length 1, a reach and a spread");
    return {{r[0], r[1], r[2]}, {r[3], r[4], r[5]}, r[6], r[7], entry["secondary"].value_or(false)};
  }

  Event event(const toml::table& entry) const {
    file.allow_only(entry, {"step", "key", "grab", "drag", "secondary", "seek", "restart", "release", "set"});
    if (const auto* node = entry.get("key"))
      return KeyPress{file.as<std::string>(*node, "a key's name").get()};
    if (const auto* node = entry.get("grab")) return Grab{ray(*node, entry)};
    if (const auto* node = entry.get("drag")) return Drag{ray(*node, entry)};
    if (const auto* node = entry.get("seek")) return Seek{file.number(*node)};
    if (const auto* node = entry.get("restart")) return Restart{assignments(*node)};
    if (entry.contains("release")) return Release{};
    const auto set = entry.contains("set") ? assignments(*entry.get("set")) : std::vector<Assignment>();
    if (set.size() != 1)
      file.fail(entry, "an event is key, grab, drag, release, seek, restart, or a set of one parameter");
    return set[0];
  }

  // Calls read(step, entry) for each entry of a list that is in order of steps.
  template <class Read>
  void each_entry(std::string_view name, const Read& read) const {
    if (!file.root().contains(name)) return;
    std::int64_t earliest = 0;
    for (const toml::node& node : file.as<toml::array>(*file.root().get(name), "a list")) {
      const toml::table& entry = file.as<toml::table>(node, "a table");
      const std::int64_t step = file.as<std::int64_t>(file.required(entry, "step"), "a whole number").get();
      if (step < earliest)
        file.fail(entry, fmt::format("steps must be in order, and {} comes after {}", step, earliest));
      read(earliest = step, entry);
    }
  }
};

}  // namespace

Orbit Recording::orbit_at(std::int64_t step) const {
  const auto next = std::ranges::lower_bound(camera, std::max<std::int64_t>(step, 1), {}, &CameraMove::step);
  return next == camera.begin() ? Orbit{} : std::prev(next)->orbit;
}

void save_recording(const Recording& recording, const fs::path& path) {
  sim::OutputFile file(path);
  const Writer writer{scene_type(recording.scene).declaration, fs::absolute(path).parent_path()};
  file.write(fmt::format(
      "# A kinelab recording. Play it with `kinelab open FILE`, or export it with `kinelab run FILE`.\n"
      "version = {}\nscene = {}\nseed = {}\nduration = {}\nset = {}\n\nevents = [\n",
      format_version, Writer::text(recording.scene), recording.seed, Writer::real(recording.duration),
      writer.table(with_changed_defaults(writer.declaration, recording.assignments))));
  for (const auto& [step, event] : recording.events) {
    file.write(fmt::format("  {{step = {}, {}}},\n", step, std::visit(writer, event)));
  }
  file.write("]\n\ncamera = [\n");
  for (const auto& [step, orbit] : recording.camera) {
    file.write(fmt::format("  {{step = {}, orbit = {}}},\n", step,
                           Writer::reals({orbit.yaw, orbit.pitch, orbit.zoom, orbit.pan.x, orbit.pan.y})));
  }
  file.write("]\n");
  file.commit();
}

Recording load_recording(const fs::path& path) {
  const TomlFile file(path, "recording", format_version);
  const toml::table& root = file.root();
  file.allow_only(root, {"version", "scene", "seed", "duration", "set", "events", "camera"});

  Recording recording;
  const toml::node& scene = file.required(root, "scene");
  recording.scene = file.as<std::string>(scene, "a scene's name").get();
  file.at(scene, [&] { scene_type(recording.scene); });
  const Reader reader{file, scene_type(recording.scene).declaration, path.parent_path()};
  if (const auto* seed = root.get("seed")) {
    if (file.number(*seed) < 0) file.fail(*seed, "the seed must not be negative");
    recording.seed = file.as<std::int64_t>(*seed, "a whole number").get();
  }
  if (const auto* duration = root.get("duration")) recording.duration = file.number(*duration);
  if (const auto* set = root.get("set")) recording.assignments = reader.assignments(*set);
  reader.each_entry("events", [&](std::int64_t step, const toml::table& entry) {
    recording.events.push_back({step, reader.event(entry)});
  });
  reader.each_entry("camera", [&](std::int64_t step, const toml::table& entry) {
    const auto r = reader.reals<5>(file.required(entry, "orbit"));
    if (!(r[2] > 0)) file.fail(entry, "the zoom must be more than 0");
    recording.camera.push_back({step, {r[0], r[1], r[2], {r[3], r[4]}}});
  });
  recording.assignments = with_first_defaults(reader.declaration, std::move(recording.assignments));
  return recording;
}

}  // namespace kinelab::app
