// The text of a scene file, as the window's edits leave it. All of these throw sim::InputError.
#pragma once

#include "app/scene_file/scene_file.hpp"

namespace kinelab::app {

class TomlText;

// A table that is yet to be written.
struct NewThing {
  std::string kind;
  std::string name;  // it gets a number if this is taken
  std::vector<std::pair<std::string, Value>> keys;
};

// A running scene file, with what the sliders and the mouse have changed.
class Draft {
 public:
  explicit Draft(Settings settings) : settings_(std::move(settings)) {}

  const SceneFile& file() const { return *settings_.declaration().scene_file; }
  const Settings& settings() const { return settings_; }
  // The present value of a key, or null if the thing's kind has no such key.
  const Value* find(const Thing& thing, std::string_view key) const;
  // "" if there is no such key.
  std::string word(const Thing& thing, std::string_view key) const;

  // Whether the thing's other keys leave this one with no effect, as a sphere's `size` has none.
  bool is_idle(const Thing& thing, const std::string& key) const;

  std::string free_name(const std::string& wanted, std::span<const std::string> also_taken = {}) const;
  // The pins, forces, probes and exact answers that mean nothing without this thing, in the file's order.
  std::vector<std::string> dependents(const std::string& name) const;

  // Each of these gives a whole text, with the changes written in.
  std::string text() const { return text_at(file().path); }
  // For a file in another place, from which the paths of the meshes must lead.
  std::string text_at(const std::filesystem::path& path) const;
  std::string text_with(std::span<const NewThing> things) const;
  // Its dependents go too, and the camera stops following it.
  std::string text_without(const std::string& name) const;
  // The text of `theirs`, with all in which this draft differs from `base`. Where both have changed the same
  // key or made the same name, theirs stands.
  std::string merged(const SceneFile& base, const SceneFile& theirs) const;

  bool operator==(const Draft& other) const;

 private:
  void write_changes(TomlText& text, const std::filesystem::path& path, const Thing& thing,
                     const std::vector<std::size_t>& keys) const;
  bool is_changed(const Thing& thing, std::size_t key) const;
  const Value& value(const Thing& thing, std::size_t key) const;

  Settings settings_;
};

// Replaces the file with the text, whole or not at all, once that is on the disk and has been read back. If
// `expected` is given and the file holds anything else, it is left alone. Throws std::runtime_error.
void save_scene_text(const std::filesystem::path& path, const std::string& text, const std::string* expected);

}  // namespace kinelab::app
