// The reader. It checks each key by itself; what takes several, or the bodies, is checked as the scene
// starts.
#include "app/scene_file/scene_file.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "app/scene_file/colors.hpp"
#include "app/scene_file/mesh_file.hpp"
#include "app/scene_file/toml_file.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/require.hpp"

namespace kinelab::app {

namespace {

using MeshLoader =
    std::function<std::shared_ptr<const MeshFile>(const SceneFile&, const std::string& written)>;

Thing default_thing(const ThingKind& kind, std::string name) {
  Thing thing{&kind, std::move(name)};
  for (const FileKey& key : kind.keys) thing.values.push_back(key.parameter.initial);
  thing.lines.resize(kind.keys.size());
  return thing;
}

// A table's entries as the file has them; toml++ keeps them by name.
std::vector<std::pair<std::string, const toml::node*>> in_order(const toml::table& table) {
  std::vector<std::pair<std::string, const toml::node*>> entries;
  for (const auto& [key, node] : table) entries.emplace_back(key.str(), &node);
  std::ranges::stable_sort(entries, [](const auto& a, const auto& b) {
    return a.second->source().begin < b.second->source().begin;
  });
  return entries;
}

// Turns what one key is given into its parameter's value.
struct ValueReader {
  const TomlFile& toml;
  const FileKey& key;
  std::string name;  // NAME.KEY

  [[noreturn]] void expected(const toml::node& node, std::string_view what) const {
    toml.fail(node, fmt::format("{}: it takes {}", name, what));
  }

  double number(const toml::node& node, std::string_view what) const {
    if (!node.is_number()) expected(node, std::string(what) + (node.is_string() ? ", with no quotes" : ""));
    return toml.number(node);
  }

  void add_numbers(const toml::node& node, std::size_t count, std::string_view what,
                   std::vector<double>& all) const {
    const toml::array* items = node.as_array();
    if (items == nullptr || (count != 0 && items->size() != count)) expected(node, what);
    for (const toml::node& item : *items) all.push_back(number(item, what));
  }

  // What a pose leaves out stays as it was in the one before, or else in `pose`.
  std::vector<double> poses(const toml::node& node, std::vector<double> pose) const {
    const char* const what = "a list such as [{time = 1, position = [0, 1, 0], rotation = [0, 90, 0]}]";
    if (!node.is_array()) expected(node, what);
    std::vector<double> all;
    for (const toml::node& item : *node.as_array()) {
      if (!item.is_table()) expected(item, what);
      const toml::table& table = *item.as_table();
      toml.allow_only(table, {"time", "position", "rotation"});
      all.push_back(number(toml.required(table, "time"), what));
      for (const auto& [part, first] : {std::pair{"position", 0}, {"rotation", 3}}) {
        std::vector<double> given;
        if (table.contains(part)) add_numbers(*table.get(part), 3, what, given);
        std::ranges::copy(given, pose.begin() + first);
      }
      all.insert(all.end(), pose.begin(), pose.end());
    }
    return all;
  }

  std::vector<double> list(const toml::node& node) const {
    std::vector<double> all;
    if (key.form == FileKey::Form::rows) {
      const std::string what = key.row == 2 ? "a list of pairs, such as [[0, 1], [1, 2]]"
                                            : "a list of threes, such as [[0, 1, 0], [1, 1, 0]]";
      if (!node.is_array()) expected(node, what);
      for (const toml::node& row : *node.as_array()) add_numbers(row, key.row, what, all);
    } else if (key.form == FileKey::Form::one_or_list && !node.is_array()) {
      all.push_back(number(node, "a number, or a list of numbers"));
    } else {
      const std::size_t count = key.parameter.list_length;
      add_numbers(node, count,
                  count == 0 ? "a list of numbers in [ ]" : fmt::format("{} numbers in [ ]", count), all);
    }
    return all;
  }

  std::string pairs(const toml::node& node) const {
    const auto text = [&](const toml::node& item) {
      if (!item.is_string()) expected(item, "pairs such as [\"Head=head\", \"Tail=tail\"]");
      return item.as_string()->get();
    };
    std::vector<std::string> all;
    if (node.is_table()) {
      for (const auto& [left, right] : in_order(*node.as_table())) all.push_back(left + "=" + text(*right));
    } else if (node.is_array()) {
      for (const toml::node& item : *node.as_array()) all.push_back(text(item));
    } else {
      return text(node);
    }
    return fmt::format("{}", fmt::join(all, ","));
  }

  Value value(const toml::node& node) const {
    switch (key.parameter.kind) {
      case Parameter::Kind::number:
      case Parameter::Kind::integer:
        return number(node, "a number");
      case Parameter::Kind::toggle:
        if (!node.is_boolean()) expected(node, "true or false, with no quotes");
        return node.as_boolean()->get();
      case Parameter::Kind::list:
        return list(node);
      default:
        if (key.form == FileKey::Form::color && node.is_array()) return to_text(list(node));
        if (key.form == FileKey::Form::pairs) return pairs(node);
        if (name == "camera.follow" && node.is_boolean())
          return std::string(node.as_boolean()->get() ? "world" : "");
        if (!node.is_string()) expected(node, "text in quotes");
        return node.as_string()->get();
    }
  }

  // By the same rules as --set.
  Value checked(const toml::node& node, const Value& given) const {
    Parameter parameter = key.parameter;
    parameter.name = name;
    Value result;
    toml.at(node, [&] { result = parameter.parse(to_text(given)); });
    return result;
  }
};

class SceneReader {
 public:
  SceneReader(SceneFile& file, MeshLoader load)
      : file_(file), toml_(file.path.string(), file.text), load_(std::move(load)) {}

  void read() {
    const toml::table& root = toml_.root();
    if (root.empty() || root.contains("version")) toml_.check_version("scene file", SceneFile::version);
    const auto tables = find_tables();
    file_.things.push_back(default_thing(thing_kinds().front(), "world"));
    Thing camera = default_thing(thing_kinds().back(), "camera");
    for (const auto& [place, table] : tables) {
      Thing thing = read_thing(table);
      if (!table.kind->is_single()) {
        file_.things.push_back(std::move(thing));
      } else {
        (table.name == "world" ? file_.things[0] : camera) = std::move(thing);
      }
    }
    file_.things.push_back(std::move(camera));
    settle_wearers();
    for (std::size_t first = 0; Thing & thing : file_.things)
      thing.first_parameter = std::exchange(first, first + thing.values.size());
  }

 private:
  struct Table {
    const ThingKind* kind;
    std::string name;
    const toml::table* entries;
  };

  std::multimap<toml::source_position, Table> find_tables() {
    std::multimap<toml::source_position, Table> tables;
    std::int64_t things = 0;
    for (const auto& [word, node] : in_order(toml_.root())) {
      if (word == "title" || word == "advice") {
        (word == "title" ? file_.title : file_.advice) = toml_.as<std::string>(*node, "text in quotes").get();
      } else if (word != "version") {
        const ThingKind& kind = kind_named(word, *node);
        if (kind.is_single()) {
          tables.insert({node->source().begin,
                         {&kind, word, &toml_.as<toml::table>(*node, "a table, [" + word + "]")}});
          continue;
        }
        const std::string form = fmt::format("a {0} needs a table with a name, such as [{0}.mine]", word);
        if (!node->is_table() || node->as_table()->empty()) toml_.fail(*node, form);
        for (const auto& [name, table] : in_order(*node->as_table())) {
          if (!table->is_table()) toml_.fail(*node, form);
          toml_.at(*table, [&] {
            sim::limits::require_within(static_cast<double>(++things), SceneFile::most_things, "things");
          });
          tables.insert({table->source().begin, {&kind, name, table->as_table()}});
        }
      }
    }
    return tables;
  }

  const ThingKind& kind_named(const std::string& word, const toml::node& node) const {
    std::vector<std::string> known;
    for (const ThingKind& kind : thing_kinds()) {
      if (kind.name == word) return kind;
      known.push_back(kind.name);
    }
    if (word == "events" || word == "set")
      toml_.fail(node, fmt::format("`{}` belongs in a recording, which also needs a `scene`", word));
    if (node.is_table())
      toml_.fail(node,
                 fmt::format("there is no kind {}{}", sim::in_quotes(word), sim::suggestion(word, known)));
    if (thing_kinds().front().find(word) != nullptr)
      toml_.fail(node, fmt::format("`{}` belongs under [world]", word));
    known.insert(known.end(), {"version", "title", "advice", "scene"});
    toml_.fail(node,
               fmt::format("the key {} is unknown{}", sim::in_quotes(word), sim::suggestion(word, known)));
  }

  void check_name(const Table& table) {
    const std::string& name = table.name;
    const auto is_plain = [](unsigned char c) {
      return std::isalnum(c) != 0 || c > 0x7f || c == '_' || c == '-' || c == ' ';
    };
    if (name.empty() || name.size() > 80 || sim::trimmed(name) != name ||
        !std::ranges::all_of(name, is_plain))
      toml_.fail(*table.entries, fmt::format("{} cannot be a name; use up to 80 letters, digits, _ and -",
                                             sim::in_quotes(name)));
    if (name == "world" || name == "camera")
      toml_.fail(*table.entries, fmt::format("the name '{0}' belongs to [{0}]; choose another", name));
    if (const Thing* earlier = file_.find(name)) {
      toml_.fail(*table.entries, fmt::format("the {} on line {} is already named {}; choose another name",
                                             earlier->kind->name, earlier->line, sim::in_quotes(name)));
    }
  }

  Thing read_thing(const Table& table) {
    const ThingKind& kind = *table.kind;
    if (!kind.is_single()) check_name(table);
    Thing thing = default_thing(kind, table.name);
    thing.line = TomlFile::line_of(*table.entries);
    if (kind.is_body()) thing.values[thing.place_of("color")] = color_names()[bodies_++ % colors_for_bodies];
    auto entries = in_order(*table.entries);
    // Poses start from the placement, so they are read after it.
    std::stable_partition(entries.begin(), entries.end(),
                          [](const auto& entry) { return entry.first != "keys"; });
    for (const auto& [word, node] : entries) read_key(thing, word, *node);
    for (const auto& [word, node] : entries) check_exclusions(thing, word, *node);
    if (kind.id == ThingKind::Id::collider) settle_shape(thing, *table.entries);
    return thing;
  }

  void read_key(Thing& thing, const std::string& word, const toml::node& node) {
    const FileKey* key = thing.kind->find(word);
    if (key == nullptr) {
      std::vector<std::string> known;
      for (const FileKey& other : thing.kind->keys) known.push_back(other.parameter.name);
      toml_.fail(node, fmt::format("{}: a {} has no key {}{}", thing.name, thing.kind->name,
                                   sim::in_quotes(word), sim::suggestion(word, known)));
    }
    const ValueReader reader{toml_, *key, thing.name + "." + word};
    Value& value = thing.values[thing.place_of(word)];
    thing.lines[thing.place_of(word)] = TomlFile::line_of(node);
    if (key->form == FileKey::Form::poses) {
      auto pose = std::get<std::vector<double>>(thing.values[thing.place_of("position")]);
      std::ranges::copy(std::get<std::vector<double>>(thing.values[thing.place_of("rotation")]),
                        std::back_inserter(pose));
      value = reader.checked(node, reader.poses(node, pose));
    } else {
      value = reader.checked(node, reader.value(node));
    }
    // With nothing in it, either would select the whole body.
    if ((word == "indices" || word == "near" || word == "box") && to_text(value).empty())
      toml_.fail(node, reader.name + ": this selects nothing");
    if (key->parameter.kind != Parameter::Kind::file || to_text(value).empty()) return;
    const std::string written = to_text(value);
    if (thing.kind->id == ThingKind::Id::character) {
      file_.inputs.emplace_back(file_.resolve(written));
    } else if (!file_.meshes.contains(written)) {
      toml_.at(node, [&] { file_.meshes[written] = load_(file_, written); });
    }
    value = file_.resolve(written);
  }

  void check_exclusions(const Thing& thing, const std::string& word, const toml::node& node) const {
    const auto is_in_use = [&](const std::string& key) {
      const Value& value = thing.values[thing.place_of(key)];
      return thing.lines[thing.place_of(key)] > 0 && !to_text(value).empty() && value != Value(0.0) &&
             to_text(value) != "none";
    };
    for (const std::string& other : thing.kind->find(word)->excludes) {
      if (is_in_use(word) && is_in_use(other))
        toml_.fail(node, fmt::format("{}: `{}` takes the place of `{}`; leave out one of them", thing.name,
                                     word, other));
    }
  }

  void settle_shape(Thing& collider, const toml::table& entries) const {
    Value& shape = collider.values[collider.place_of("shape")];
    const bool has_mesh = !to_text(collider.values[collider.place_of("mesh")]).empty();
    if (const toml::node* written = entries.get("shape")) {
      if (has_mesh && to_text(shape) != "mesh")
        toml_.fail(*written, collider.name + ": `mesh` takes the place of `shape`; leave out one of them");
    } else if (has_mesh || entries.contains("size") || entries.contains("from") || entries.contains("to")) {
      shape = std::string(has_mesh ? "mesh" : entries.contains("size") ? "box" : "capsule");
    }
  }

  void settle_wearers() {
    for (Thing& character : file_.things) {
      const auto is_its_own = [&](const Thing& cloth) {
        return cloth.kind->id == ThingKind::Id::cloth &&
               cloth.values[cloth.place_of("worn_by")] == Value(character.name);
      };
      if (character.kind->id != ThingKind::Id::character || std::ranges::none_of(file_.things, is_its_own))
        continue;
      for (const auto& [key, value] : wearer_defaults) {
        if (character.lines[character.place_of(key)] == 0) character.values[character.place_of(key)] = value;
      }
    }
  }

  SceneFile& file_;
  TomlFile toml_;
  MeshLoader load_;
  std::size_t bodies_ = 0;
};

std::shared_ptr<const SceneFile> read_with(SceneFile file, MeshLoader load) {
  sim::limits::require_within(static_cast<double>(file.text.size()), SceneFile::most_bytes,
                              "bytes in the scene file " + file.path.string());
  const sim::ReadLog log;
  file.inputs = {file.path};
  SceneReader(file, std::move(load)).read();
  std::set<std::filesystem::path> meshes(log.files().begin(), log.files().end());
  for (const auto& [written, mesh] : file.meshes) meshes.emplace(file.resolve(written));
  file.inputs.insert(file.inputs.end(), meshes.begin(), meshes.end());
  return std::make_shared<const SceneFile>(std::move(file));
}

}  // namespace

std::size_t Thing::place_of(std::string_view key) const {
  const FileKey* found = kind->find(key);
  if (found == nullptr) throw std::logic_error(fmt::format("a {} declares no key {}", kind->name, key));
  return found - kind->keys.data();
}

const Thing* SceneFile::find(std::string_view name) const {
  const auto found = std::ranges::find(things, name, &Thing::name);
  return found == things.end() ? nullptr : &*found;
}

std::string SceneFile::resolve(std::string written) const {
  std::ranges::replace(written, '\\', '/');  // as people on Windows write folders
  return (path.parent_path() / written).string();
}

std::shared_ptr<const SceneFile> read_scene_file(const std::filesystem::path& path) {
  return read_scene_text(path, sim::read_file(path));
}

std::shared_ptr<const SceneFile> read_scene_text(const std::filesystem::path& path, std::string text) {
  return read_with({path, std::move(text)}, [](const SceneFile& file, const std::string& written) {
    return read_mesh_file(file.resolve(written));
  });
}

std::shared_ptr<const SceneFile> read_scene_copy(const std::filesystem::path& path, std::string text,
                                                 const std::map<std::string, std::string>& meshes) {
  return read_with({path, std::move(text), true}, [&](const SceneFile& file, const std::string& written) {
    sim::require(meshes.contains(written), "the copy of the mesh {} is missing", sim::in_quotes(written));
    return read_mesh_text(meshes.at(written), file.resolve(written));
  });
}

}  // namespace kinelab::app
