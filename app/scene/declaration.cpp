#include "app/scene/declaration.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/error.hpp"
#include "sim/io/text.hpp"
#include "sim/ode/integrator.hpp"

namespace kinelab::app {

namespace {

using Kind = Parameter::Kind;

Parameter described(Kind kind, std::string_view name, Value initial, std::string_view unit,
                    std::string_view help, const std::string& group) {
  return {kind, std::string(name), std::move(initial), std::string(unit), std::string(help), group};
}

}  // namespace

Declaration& Declaration::in(std::string_view heading) {
  group = heading;
  return *this;
}

Declared<Handle<double>> Declaration::number(std::string_view parameter, double initial,
                                             std::string_view unit, std::string_view help) {
  return add<Handle<double>>(described(Kind::number, parameter, initial, unit, help, group));
}

Declared<Handle<int>> Declaration::integer(std::string_view parameter, int initial, std::string_view help) {
  return add<Handle<int>>(described(Kind::integer, parameter, static_cast<double>(initial), "", help, group));
}

Declared<Handle<bool>> Declaration::toggle(std::string_view parameter, bool initial, std::string_view help) {
  return add<Handle<bool>>(described(Kind::toggle, parameter, initial, "", help, group));
}

Declared<ChoiceHandle> Declaration::choice(std::string_view parameter, std::string_view initial,
                                           std::vector<std::string> choices, std::string_view help) {
  Parameter added = described(Kind::choice, parameter, std::string(initial), "", help, group);
  added.choices = std::move(choices);
  return add<ChoiceHandle>(std::move(added));
}

Declared<Handle<std::vector<double>>> Declaration::list(std::string_view parameter,
                                                        std::vector<double> initial, std::string_view unit,
                                                        std::string_view help) {
  return add<Handle<std::vector<double>>>(
      described(Kind::list, parameter, std::move(initial), unit, help, group));
}

Declared<Handle<glm::dvec3>> Declaration::vector(std::string_view parameter, glm::dvec3 initial,
                                                 std::string_view unit, std::string_view help) {
  Parameter added =
      described(Kind::list, parameter, std::vector{initial.x, initial.y, initial.z}, unit, help, group);
  added.list_length = 3;
  return add<Handle<glm::dvec3>>(std::move(added));
}

Declared<Handle<std::string>> Declaration::text(std::string_view parameter, std::string_view initial,
                                                std::string_view help) {
  return add<Handle<std::string>>(described(Kind::text, parameter, std::string(initial), "", help, group));
}

Declared<Handle<std::string>> Declaration::file(std::string_view parameter, std::string_view help) {
  return add<Handle<std::string>>(described(Kind::file, parameter, std::string(), "", help, group))
      .on_restart();
}

Declared<Handle<double>> Declaration::time_step() {
  const auto declared =
      number("dt", 1.0 / 60, "s", "The time step").log_slider(1.0 / 1000, 1.0 / 20).valid(1e-9, 1000);
  dt = declared;
  return declared;
}

Declared<Handle<int>> Declaration::substeps(int initial) {
  return integer("substeps", initial, "Equal parts of a step; 0 takes as many as the method needs")
      .log_slider(0, 200)
      .valid(0, 10'000'000);
}

Declared<ChoiceHandle> Declaration::integrator(std::string_view initial, std::vector<std::string> before,
                                               std::string_view after, std::string_view help) {
  before.insert(before.end(), sim::method_names.begin(), sim::method_names.end());
  before.emplace_back(after);
  auto declared = choice("integrator", initial, std::move(before), help);
  declared->aliases = {{"euler", "explicit-euler"}};
  return declared;
}

std::string Declaration::solver_name(std::string_view parameter) const {
  const bool is_in_world = parameter == "dt" || parameter == "substeps" || parameter == "integrator";
  return (scene_file && is_in_world ? "world." : "") + std::string(parameter);
}

const Parameter* Declaration::find(std::string_view parameter) const {
  const auto found = std::find_if(parameters.begin(), parameters.end(),
                                  [&](const Parameter& candidate) { return candidate.name == parameter; });
  return found == parameters.end() ? nullptr : &*found;
}

std::size_t Declaration::place_of_probe(std::string_view probe_name) const {
  std::vector<std::string> names;
  for (const Probe& candidate : probes) {
    if (candidate.name == probe_name) return names.size();
    names.push_back(candidate.name);
  }
  throw sim::InputError(fmt::format("{} has no probe {}{}", name, sim::in_quotes(probe_name),
                                    sim::suggestion(probe_name, names)));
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
