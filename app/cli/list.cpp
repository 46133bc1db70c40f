#include "app/cli/list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "app/scene/registry.hpp"
#include "app/scene_file/examples.hpp"

namespace kinelab::app {

namespace {

using Json = nlohmann::ordered_json;
using Kind = Parameter::Kind;

bool is_numeric(const Parameter& parameter) {
  return parameter.kind == Kind::number || parameter.kind == Kind::integer;
}

std::string default_of(const Parameter& parameter) {
  return is_numeric(parameter) ? fmt::format("{:.7g}", std::get<double>(parameter.initial))
                               : to_text(parameter.initial);
}

std::string range_of(const Parameter& parameter) {
  if (is_numeric(parameter))
    return fmt::format("{:.7g} to {:.7g}", parameter.slider_min, parameter.slider_max);
  if (parameter.kind == Kind::toggle) return "true, false";
  if (parameter.kind == Kind::list) return "numbers";
  if (parameter.kind == Kind::file) return "a path";
  return parameter.choices.empty() ? "text" : fmt::format("{}", fmt::join(parameter.choices, ", "));
}

std::string help_of(const Parameter& parameter) {
  return parameter.help + (parameter.needs_restart ? " (restarts)" : "");
}

std::string in_brackets(const std::string& unit) { return unit.empty() ? "" : " (" + unit + ")"; }

Json json_of(const Parameter& parameter) {
  constexpr const char* kinds[] = {"number", "integer", "switch", "choice", "list", "text", "file"};
  const auto number = [&](double value) {
    return parameter.kind == Kind::integer ? Json(static_cast<std::int64_t>(value)) : Json(value);
  };
  Json json{{"name", parameter.name}, {"type", kinds[static_cast<int>(parameter.kind)]}};
  std::visit([&](const auto& value) { json["default"] = value; }, parameter.initial);
  if (is_numeric(parameter)) {
    json["default"] = number(std::get<double>(parameter.initial));
    json["min"] = number(parameter.slider_min);
    json["max"] = number(parameter.slider_max);
  }
  if (parameter.kind == Kind::choice) json["choices"] = parameter.choices;
  json["unit"] = parameter.unit;
  json["help"] = parameter.help;
  json["restarts"] = parameter.needs_restart;
  return json;
}

Json json_of(const Declaration& scene) {
  Json json{{"name", scene.name}, {"summary", scene.summary}};
  for (const char* list : {"parameters", "keys", "probes", "presets"}) json[list] = Json::array();
  for (const Parameter& parameter : scene.parameters) json["parameters"].push_back(json_of(parameter));
  for (const Key& key : keys_of(scene)) json["keys"].push_back({{"name", key.name}, {"help", key.help}});
  for (const Probe& probe : scene.probes)
    json["probes"].push_back({{"name", probe.name}, {"unit", probe.unit}, {"help", probe.help}});
  for (const Preset& preset : scene.presets) {
    Json& entry = json["presets"].emplace_back(
        Json{{"name", preset.name}, {"help", preset.help}, {"set", Json::object()}});
    for (const auto& [name, value] : preset.assignments) entry["set"][name] = value;
  }
  return json;
}

std::string markdown_of(const Declaration& scene) {
  std::string text = fmt::format("\n## {}\n\n{}. {}\n\n", scene.name, scene.summary, scene.advice);
  if (!scene.mouse.empty()) text += "Mouse: " + scene.mouse + ".\n\n";
  text += "| Parameter | Default | Unit | Range | Meaning |\n| --- | --- | --- | --- | --- |\n";
  for (const Parameter& p : scene.parameters) {
    text +=
        fmt::format("| `{}` | {} | {} | {} | {} |\n", p.name, default_of(p), p.unit, range_of(p), help_of(p));
  }
  text += "\n";
  for (const Key& key : keys_of(scene)) text += fmt::format("- Key `{}`: {}\n", key.name, key.help);
  for (const Probe& probe : scene.probes)
    text += fmt::format("- Probe `{}`{}: {}\n", probe.name, in_brackets(probe.unit), probe.help);
  for (const Preset& preset : scene.presets)
    text += fmt::format("- Preset `{}`: {}\n", preset.name, preset.help);
  return text;
}

}  // namespace

std::string scenes_overview() {
  std::string text;
  for (const SceneType& type : scene_types())
    text += fmt::format("{:<17}{}\n", type.declaration.name, type.declaration.summary);
  text += "\nExample scene files, which the window can edit and save:\n";
  for (const auto& file : example_scenes())
    text += fmt::format("{:<21}{}\n", file->path.string(), file->title);
  return text;
}

std::string scene_details(const Declaration& scene) {
  std::string text = fmt::format(
      "{}: {}\n\nParameters, for --set NAME=VALUE. A number's range is its slider's; --set may go beyond.\n",
      scene.name, scene.summary);
  for (const Parameter& p : scene.parameters) {
    text += fmt::format("  {} = {}{}  [{}]\n      {}\n", p.name, default_of(p),
                        p.unit.empty() ? "" : " " + p.unit, range_of(p), help_of(p));
  }
  if (!keys_of(scene).empty()) text += "\nKeys, for --press KEY@FRAME\n";
  for (const Key& key : keys_of(scene)) text += fmt::format("  {}  {}\n", key.name, key.help);
  if (!scene.probes.empty()) text += "\nProbes, for --csv\n";
  for (const Probe& probe : scene.probes)
    text += fmt::format("  {:<26} {}\n", probe.name + in_brackets(probe.unit), probe.help);
  if (!scene.presets.empty()) text += "\nPresets, for --preset NAME\n";
  for (const Preset& preset : scene.presets) text += fmt::format("  {:<26} {}\n", preset.name, preset.help);
  return text;
}

std::string scenes_json(const Declaration* scene) {
  Json all = Json::array();
  if (scene != nullptr) {
    all.push_back(json_of(*scene));
  } else {
    for (const SceneType& type : scene_types()) all.push_back(json_of(type.declaration));
  }
  return all.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string scenes_markdown(const Declaration* scene) {
  if (scene != nullptr) return markdown_of(*scene);
  std::string text =
      "# Scenes\n\n`kinelab list --markdown` writes this page from the scenes' own declarations. Units are "
      "SI, y is up, and\n"
      "angles are in radians. A number's range is that of its slider and keys; `--set` takes any valid "
      "value.\n";
  for (const SceneType& type : scene_types()) text += markdown_of(type.declaration);
  return text;
}

}  // namespace kinelab::app
