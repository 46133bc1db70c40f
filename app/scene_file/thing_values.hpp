#pragma once

#include <kinelab/geometry.hpp>

#include "app/scene_file/scene_file.hpp"
#include "sim/core/error.hpp"

namespace kinelab::app {

// The present values of one thing's keys: the file's, after any --set or slider.
class ThingValues {
 public:
  ThingValues(const Settings& settings, const Thing& thing)
      : settings_(settings),
        thing_(thing),
        values_(settings.values().subspan(thing.first_parameter, thing.values.size())) {}

  const Settings& settings() const { return settings_; }
  const SceneFile& file() const { return *settings_.declaration().scene_file; }
  const Thing& thing() const { return thing_; }
  ThingKind::Id kind() const { return thing_.kind->id; }
  std::span<const Value> all() const { return values_; }

  double number(std::string_view key) const { return std::get<double>(at(key)); }
  float real(std::string_view key) const { return static_cast<float>(number(key)); }
  bool on(std::string_view key) const { return std::get<bool>(at(key)); }
  const std::string& text(std::string_view key) const { return std::get<std::string>(at(key)); }
  const std::vector<double>& list(std::string_view key) const {
    return std::get<std::vector<double>>(at(key));
  }
  std::vector<float> reals(std::string_view key) const { return {list(key).begin(), list(key).end()}; }
  // The three numbers of a list from `first` on.
  glm::vec3 vector(std::string_view key, std::size_t first = 0) const;
  std::vector<glm::vec3> points(std::string_view key) const;
  sim::Placement placement() const;
  render::Color color() const;
  bool is_written(std::string_view key) const { return thing_.lines[thing_.place_of(key)] > 0; }

  // The thing that a key names, which must be of a kind that is accepted. `wanted` says which, as "a body".
  const Thing& named_by(std::string_view key, bool (*accepts)(const ThingKind&),
                        std::string_view wanted) const;
  // What a parameter's own range cannot say: the lengths of lists, whole numbers, and colours.
  void check() const;

  // "file:line: NAME.KEY: message". The line is the key's if it is written, and else the heading's. With no
  // key it is of the whole thing.
  std::string located(std::string_view key, std::string_view message) const;
  [[noreturn]] void fail(std::string_view key, std::string_view cause) const {
    throw sim::InputError(located(key, cause));
  }
  // Gives that place to an InputError that the action throws.
  template <class Action>
  auto blame(std::string_view key, const Action& action) const {
    try {
      return action();
    } catch (const sim::InputError& error) {
      fail(key, error.what());
    }
  }

 private:
  const Value& at(std::string_view key) const { return values_[thing_.place_of(key)]; }

  const Settings& settings_;
  const Thing& thing_;
  std::span<const Value> values_;
};

// Of a body, a ball or a collider.
inline bool has_a_place(const ThingKind& kind) {
  return kind.is_body() || kind.id == ThingKind::Id::collider;
}

inline bool can_hold_a_pin(const ThingKind& kind) {
  return has_a_place(kind) || kind.id == ThingKind::Id::character;
}

}  // namespace kinelab::app
