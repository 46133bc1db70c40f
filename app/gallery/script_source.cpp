#include "app/gallery/script_source.hpp"

#include "app/assets.hpp"
#include "sim/io/input_file.hpp"

namespace kinelab::app {

ScriptParameters::ScriptParameters(const std::vector<Key>& examples) {
  std::vector<std::string> names;
  for (const auto& [name, help] : examples) {
    if (!names.empty()) presets.push_back({name, help, {{"file", ""}, {"example", name}}});
    names.push_back(name);
  }
  file = scene.in("Script").file("file", "The script; it is read again whenever it is saved");
  example = scene.choice("example", names[0], names, "The built-in script to play when there is no file")
                .on_restart();
  first_example_ = names[0];
}

ScriptSource ScriptParameters::source(const Settings& settings) const {
  if (!settings[file].empty()) {
    ScriptSource own{settings[file], sim::read_file(settings[file])};
    if (settings[example] != first_example_)
      own.warnings.emplace_back("example has no effect while there is a file");
    return own;
  }
  const std::string name = settings[example] + ".txt";
  return {name, std::string(embedded_asset(name))};
}

std::optional<std::vector<Assignment>> open_script(sim::ScriptKind kind, const std::string& path,
                                                   std::string_view extension) {
  for (const std::string_view other :
       {".amc", ".asf", ".bvh", ".gltf", ".glb", ".vrm", ".obj", ".fbx", ".png", ".csv"}) {
    if (extension == other) return {};
  }
  // A lone `pngs` line is a script of two languages, and shows something only as a fluid.
  const std::optional<sim::ScriptKind> found = sim::detect_script_kind(sim::read_file(path), path);
  if (found != kind && (found || kind != sim::ScriptKind::fluid || extension != ".txt")) return {};
  return {{{"file", path}}};
}

}  // namespace kinelab::app
