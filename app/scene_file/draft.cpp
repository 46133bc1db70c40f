#include "app/scene_file/draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "app/scene_file/toml_text.hpp"
#include "sim/core/error.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/output_file.hpp"

namespace kinelab::app {

namespace {

TomlPath table_of(const Thing& thing) {
  return thing.kind->is_single() ? TomlPath{thing.name} : TomlPath{thing.kind->name, thing.name};
}

bool is_unused(const Value& value) {
  return value == Value(std::string()) || value == Value(std::vector<double>());
}

std::filesystem::path folder_of(const std::filesystem::path& file) {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(file).parent_path());
}

// A mesh near the scene file is named from there, so that the two can move together.
std::string path_from(const std::filesystem::path& scene, const std::filesystem::path& mesh) {
  const std::filesystem::path whole = folder_of(mesh) / mesh.filename();
  const std::string near = whole.lexically_relative(folder_of(scene)).generic_string();
  // From another disk of Windows there is no way.
  return near.empty() || near.starts_with("../../../") ? whole.generic_string() : near;
}

void write_key(TomlText& text, const std::filesystem::path& scene, TomlPath table, const FileKey& key,
               const Value& value) {
  table.push_back(key.parameter.name);
  if (is_unused(value)) return text.remove(table);
  const bool is_path = key.parameter.kind == Parameter::Kind::file;
  text.set(table, toml_text(key, is_path ? path_from(scene, std::get<std::string>(value)) : value));
}

// The reader takes neither a kind with no things, nor a file with nothing in it.
void remove_thing(TomlText& text, const Thing& thing) {
  text.remove(table_of(thing));
  if (!text.has_inside({thing.kind->name})) text.remove({thing.kind->name});
  if (!text.has_inside({})) text.set({"version"}, std::to_string(SceneFile::version));
}

// A thing of the same kind and name.
const Thing* counterpart(const SceneFile& file, const Thing& thing) {
  const Thing* found = file.find(thing.name);
  return found != nullptr && found->kind == thing.kind ? found : nullptr;
}

}  // namespace

bool Draft::is_changed(const Thing& thing, std::size_t key) const {
  const std::size_t place = thing.first_parameter + key;
  return settings_.values()[place] != settings_.declaration().parameters[place].initial;
}

const Value& Draft::value(const Thing& thing, std::size_t key) const {
  return is_changed(thing, key) ? settings_.values()[thing.first_parameter + key] : thing.values[key];
}

const Value* Draft::find(const Thing& thing, std::string_view key) const {
  const FileKey* found = thing.kind->find(key);
  return found == nullptr ? nullptr : &value(thing, found - thing.kind->keys.data());
}

std::string Draft::word(const Thing& thing, std::string_view key) const {
  const Value* found = find(thing, key);
  return found == nullptr ? "" : to_text(*found);
}

bool Draft::is_idle(const Thing& thing, const std::string& key) const {
  const auto is_given = [&](const std::string& other) {
    const std::string text = word(thing, other);
    return !text.empty() &&
           (other == "radius" ? text != "0" : text != "none" || (other != "side" && other != "garment"));
  };
  for (const FileKey& other : thing.kind->keys) {
    if (std::ranges::count(other.excludes, key) > 0 && is_given(other.parameter.name)) return true;
  }
  if (const std::string shape = word(thing, "shape"); !shape.empty()) {
    if (is_for_other_shapes(key, shape)) return true;
    if (key == "shape") return is_given("mesh");
  }
  const std::string selections[] = {"indices", "near", "box", "side"};
  if (std::ranges::count(selections, key) > 0)
    return !is_given(key) && std::ranges::any_of(selections, is_given);
  if (key == "within") return !is_given("near") && !is_given("side") && word(thing, key) == "0";
  return key == "duration" && !is_given("key") && thing.lines[thing.place_of(key)] == 0;
}

std::string Draft::free_name(const std::string& wanted, std::span<const std::string> also_taken) const {
  std::string name = wanted;
  for (int number = 2; file().find(name) != nullptr || std::ranges::count(also_taken, name) > 0; ++number)
    name = fmt::format("{}{}", wanted, number);
  return name;
}

std::vector<std::string> Draft::dependents(const std::string& name) const {
  std::set<std::string> gone{name};
  for (std::size_t before = 0; std::exchange(before, gone.size()) != gone.size();) {
    for (const Thing& thing : file().things) {
      if (thing.kind->id < ThingKind::Id::pin) continue;  // a rope's `to` is a point
      for (const char* key : {"body", "to", "of"}) {
        const std::string named = word(thing, key);  // NAME, or a column NAME.KEY
        if (gone.contains(named.substr(0, named.find('.')))) gone.insert(thing.name);
      }
    }
  }
  std::vector<std::string> names;
  for (const Thing& thing : file().things) {
    if (thing.name != name && gone.contains(thing.name)) names.push_back(thing.name);
  }
  return names;
}

// A key that these changes have made idle is taken out, since the reader would refuse it or warn of it.
void Draft::write_changes(TomlText& text, const std::filesystem::path& path, const Thing& thing,
                          const std::vector<std::size_t>& keys) const {
  const auto write = [&](std::size_t i, const Value& written) {
    write_key(text, path, table_of(thing), thing.kind->keys[i], written);
  };
  bool is_reshaped = false;
  for (const std::size_t i : keys) {
    const FileKey& key = thing.kind->keys[i];
    if (!is_changed(thing, i) && thing.lines[i] == 0) {
      write(i, std::string());  // it is back at its default
    } else if (!is_idle(thing, key.parameter.name)) {
      write(i, value(thing, i));
    }
    is_reshaped |= !key.excludes.empty() || key.parameter.name == "shape";
  }
  for (std::size_t i = 0; is_reshaped && i < thing.values.size(); ++i) {
    const Parameter& key = thing.kind->keys[i].parameter;
    if (is_idle(thing, key.name) && (key.name != "shape" || word(thing, "shape") != "mesh"))
      write(i, std::string());
  }
}

std::string Draft::text_at(const std::filesystem::path& path) const {
  TomlText text(file().text);
  const bool has_moved = folder_of(path) != folder_of(file().path);
  for (const Thing& thing : file().things) {
    std::vector<std::size_t> keys;
    for (std::size_t i = 0; i < thing.values.size(); ++i) {
      const bool is_path =
          thing.kind->keys[i].parameter.kind == Parameter::Kind::file && !is_unused(value(thing, i));
      if (is_changed(thing, i) || (has_moved && is_path)) keys.push_back(i);
    }
    write_changes(text, path, thing, keys);
  }
  return text.text();
}

std::string Draft::text_with(std::span<const NewThing> things) const {
  TomlText edited(text());
  std::vector<std::string> names;
  for (const NewThing& thing : things) {
    const ThingKind& kind = *std::ranges::find(thing_kinds(), thing.kind, &ThingKind::name);
    const TomlPath table{thing.kind, names.emplace_back(free_name(thing.name, names))};
    edited.add_table(table);
    for (const auto& [key, given] : thing.keys) write_key(edited, file().path, table, *kind.find(key), given);
  }
  return edited.text();
}

std::string Draft::text_without(const std::string& name) const {
  const Thing* thing = file().find(name);
  if (thing == nullptr) throw sim::InputError(fmt::format("there is no {} to remove", name));
  TomlText edited(text());
  std::vector<std::string> names = dependents(name);
  names.push_back(name);
  for (const std::string& gone : names) {
    remove_thing(edited, *file().find(gone));
    if (word(*file().find("camera"), "follow") == gone) edited.remove({"camera", "follow"});
  }
  return edited.text();
}

std::string Draft::merged(const SceneFile& base, const SceneFile& theirs) const {
  TomlText text(theirs.text);
  for (const Thing& old : base.things) {
    if (counterpart(file(), old) == nullptr) remove_thing(text, old);
  }
  for (const Thing& mine : file().things) {
    const Thing *old = counterpart(base, mine), *other = counterpart(theirs, mine);
    const bool is_new = old == nullptr;
    if (is_new ? theirs.find(mine.name) != nullptr : other == nullptr) continue;
    if (is_new) text.add_table(table_of(mine));
    std::vector<std::size_t> keys;
    for (std::size_t i = 0; i < mine.values.size(); ++i) {
      if (is_new ? mine.lines[i] != 0 || is_changed(mine, i)
                 : value(mine, i) != old->values[i] && other->values[i] == old->values[i])
        keys.push_back(i);
    }
    write_changes(text, theirs.path, mine, keys);
  }
  return text.text();
}

bool Draft::operator==(const Draft& other) const {
  return (&file() == &other.file() || file().text == other.file().text) &&
         std::ranges::equal(settings_.values(), other.settings_.values());
}

void save_scene_text(const std::filesystem::path& path, const std::string& text,
                     const std::string* expected) {
  if (std::filesystem::is_other(path) || sim::Destination(path).descriptor)
    throw std::runtime_error(fmt::format("{} is not an ordinary file; choose another name", path.string()));
  sim::OutputFile file(path);
  file.write(text);
  file.sync();
  if (sim::read_file(file.working_path()) != text)
    throw std::runtime_error(fmt::format("{} was not saved: the disk gave back other bytes", path.string()));
  if (expected != nullptr && std::filesystem::exists(path) && sim::read_file(path) != *expected) {
    throw std::runtime_error(
        fmt::format("{} was not saved, since another program has changed it. Save again once it has "
                    "reloaded, or use Save as",
                    path.string()));
  }
  file.commit();
}

}  // namespace kinelab::app
