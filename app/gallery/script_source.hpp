#pragma once

#include "app/scene/scene.hpp"
#include "sim/script/language.hpp"

// What the scenes that play a script share: it is the user's `file`, or else a built-in `example`.
namespace kinelab::app {

struct ScriptSource {
  explicit ScriptSource(const Settings& settings);

  // Adds those two parameters, and a preset for each example after the first.
  static void declare(Declaration& scene, const std::vector<Key>& examples);

  std::string name, text;
};

// For SceneType::open.
std::optional<std::vector<Assignment>> open_script(sim::ScriptKind kind, const std::string& path,
                                                   std::string_view extension);

}  // namespace kinelab::app
