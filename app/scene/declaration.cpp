#include "app/scene/declaration.hpp"

#include <algorithm>
#include <stdexcept>

#include "sim/core/error.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

using Kind = Parameter::Kind;

Parameter& add(Declaration& declaration, Kind kind, std::string name, Value initial, std::string unit,
               std::string help) {
  declaration.parameters.push_back(
      {kind, std::move(name), std::move(initial), std::move(unit), std::move(help), declaration.group});
  return declaration.parameters.back();
}

}  // namespace

Parameter& Declaration::number(std::string parameter, double initial, std::string unit, std::string help) {
  return add(*this, Kind::number, std::move(parameter), initial, std::move(unit), std::move(help));
}

Parameter& Declaration::integer(std::string parameter, int initial, std::string help) {
  return add(*this, Kind::integer, std::move(parameter), static_cast<double>(initial), "", std::move(help));
}

Parameter& Declaration::toggle(std::string parameter, bool initial, std::string help) {
  return add(*this, Kind::toggle, std::move(parameter), initial, "", std::move(help));
}

Parameter& Declaration::choice(std::string parameter, std::string initial, std::vector<std::string> choices,
                               std::string help) {
  Parameter& added = add(*this, Kind::choice, std::move(parameter), std::move(initial), "", std::move(help));
  added.choices = std::move(choices);
  return added;
}

Parameter& Declaration::list(std::string parameter, std::vector<double> initial, std::string unit,
                             std::string help) {
  return add(*this, Kind::list, std::move(parameter), std::move(initial), std::move(unit), std::move(help));
}

Parameter& Declaration::text(std::string parameter, std::string initial, std::string help) {
  return add(*this, Kind::text, std::move(parameter), std::move(initial), "", std::move(help));
}

Parameter& Declaration::file(std::string parameter, std::string help) {
  return add(*this, Kind::file, std::move(parameter), std::string(), "", std::move(help)).on_restart();
}

void Declaration::stepping(int substeps) {
  number("dt", 1.0 / 60, "s", "The time step").log_slider(1.0 / 1000, 1.0 / 20).valid(1e-9, 1000);
  integer("substeps", substeps, "Equal parts of a step; 0 takes as many as the method needs")
      .log_slider(0, 200)
      .valid(0, 10'000'000);
}

Parameter& Declaration::operator[](std::string_view parameter) {
  const Parameter* found = find(parameter);
  if (found == nullptr) throw std::logic_error(name + " declares no parameter " + std::string(parameter));
  return parameters[found - parameters.data()];
}

const Parameter* Declaration::find(std::string_view parameter) const {
  const auto found = std::find_if(parameters.begin(), parameters.end(),
                                  [&](const Parameter& candidate) { return candidate.name == parameter; });
  return found == parameters.end() ? nullptr : &*found;
}

const Preset& Declaration::preset(std::string_view preset_name) const {
  std::vector<std::string> names;
  for (const Preset& candidate : presets) {
    if (sim::equal_ignoring_case(candidate.name, preset_name)) return candidate;
    names.push_back(candidate.name);
  }
  throw sim::InputError(name + " has no preset " + sim::in_quotes(preset_name) +
                        sim::suggestion(preset_name, names));
}

std::vector<Key> keys_of(const Declaration& declaration) {
  std::vector<Key> keys = declaration.keys;
  for (const Parameter& parameter : declaration.parameters) {
    const bool is_choice = parameter.kind == Parameter::Kind::choice;
    const char* raise = is_choice                                   ? "Next "
                        : parameter.kind == Parameter::Kind::toggle ? "Switch "
                                                                    : "Raise ";
    if (!parameter.raise_key.empty()) keys.push_back({parameter.raise_key, raise + parameter.name});
    if (!parameter.lower_key.empty())
      keys.push_back({parameter.lower_key, (is_choice ? "Previous " : "Lower ") + parameter.name});
  }
  return keys;
}

}  // namespace kinelab::app
