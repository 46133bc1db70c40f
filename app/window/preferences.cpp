#include "app/window/preferences.hpp"

#include <algorithm>

#include "app/scene_file/toml_file.hpp"
#include "platform/files.hpp"
#include "sim/io/output_file.hpp"

namespace kinelab::app {

namespace {

constexpr int format_version = 1;

constexpr std::pair<const char*, float Preferences::*> lengths[] = {
    {"width", &Preferences::width},
    {"height", &Preferences::height},
    {"sidebar_width", &Preferences::sidebar_width},
    {"plots_height", &Preferences::plots_height}};
constexpr std::pair<const char*, bool Preferences::*> switches[] = {
    {"show_plots", &Preferences::show_plots},
    {"show_profiler", &Preferences::show_profiler},
    {"split_branch", &Preferences::split_branch}};

}  // namespace

std::filesystem::path preferences_path() { return platform::settings_folder() / "kinelab" / "settings.toml"; }

Preferences load_preferences(const std::filesystem::path& path) {
  Preferences preferences;
  if (std::error_code error; !std::filesystem::exists(path, error)) return preferences;
  const TomlFile file(path, "settings file", format_version);
  for (const auto& [name, member] : lengths) {
    if (const auto* node = file.root().get(name))
      preferences.*member = static_cast<float>(std::clamp(file.number(*node), 100.0, 8192.0));
  }
  for (const auto& [name, member] : switches) {
    if (const auto* node = file.root().get(name))
      preferences.*member = file.as<bool>(*node, "true or false").get();
  }
  if (const auto* node = file.root().get("quality"))
    preferences.quality = render::quality_named(file.as<std::string>(*node, "low, medium or full").get());
  return preferences;
}

void save_preferences(const Preferences& preferences, const std::filesystem::path& path) {
  std::string text = fmt::format("version = {}\n", format_version);
  for (const auto& [name, member] : lengths) text += fmt::format("{} = {:.0f}\n", name, preferences.*member);
  for (const auto& [name, member] : switches) text += fmt::format("{} = {}\n", name, preferences.*member);
  if (preferences.quality) text += fmt::format("quality = \"{}\"\n", render::name_of(*preferences.quality));
  sim::write_file(path, text);
}

}  // namespace kinelab::app
