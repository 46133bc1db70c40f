#pragma once

#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace kinelab::app {

using Value = std::variant<bool, double, std::string, std::vector<double>>;

// NAME=VALUE as a user types it.
struct Assignment {
  std::string name, value;

  bool operator==(const Assignment&) const = default;
};

// Splits at the first = after the start. Throws sim::InputError, naming the option, if there is none.
Assignment parse_assignment(std::string_view text, std::string_view option);

// A parameter and the values that a sweep gives it.
struct Variation {
  std::string name;
  std::vector<std::string> values;
};

// Reads NAME=A,B,... If there is a semicolon, that splits the values, so that each can be a list.
// Throws sim::InputError.
Variation parse_variation(std::string_view text);
// Every way to choose a value of each; the last changes fastest. Throws sim::InputError if there are too
// many.
std::vector<std::vector<Assignment>> combinations_of(const std::vector<Variation>& variations);

// One constant of a scene. Sliders, --set, `list`, recordings and the manual are all made from this.
struct Parameter {
  enum class Kind { number, integer, toggle, choice, list, text, file };

  Kind kind;
  std::string name;
  Value initial;
  std::string unit;
  std::string help;
  std::string group;
  std::vector<std::string> choices;            // of a choice; for text, values to offer
  std::map<std::string, std::string> aliases;  // other names, in lower case, for some of the choices
  std::vector<std::string> parts;  // of a list whose numbers each get a named slider; one number sets all

  // The reach of the slider and the keys. --set takes any valid value.
  double slider_min = 0, slider_max = 1;
  bool is_logarithmic = false;

  // What is physically possible, for a number or each number of a list.
  double lowest = -std::numeric_limits<double>::infinity();
  double highest = std::numeric_limits<double>::infinity();
  bool lowest_is_excluded = false;
  std::size_t list_length = 0;  // 0 for any

  bool needs_restart = false;
  bool moves_defaults = false;  // of other parameters, so that Scene::refine is called again when it changes
  bool is_idle = false;         // with the present settings, so the window hides it
  std::string raise_key, lower_key;
  std::string switches_off;  // a toggle that becomes false when a user sets this one

  // Throws sim::InputError, naming the parameter and what it takes.
  Value parse(std::string_view text) const;
  // The text with 0, or the least valid value, for each number that parse() finds too near 0, if there is
  // one.
  std::optional<std::string> without_tiny_numbers(std::string_view text) const;
  // The value after one press of the raise (+1) or lower (-1) key.
  Value nudged(const Value& value, int direction) const;
};

// Text that parse() turns back into exactly this value, except that a number too near 0 for it becomes 0.
std::string to_text(const Value& value);

}  // namespace kinelab::app
