#pragma once

#include "app/scene/scene.hpp"
#include "sim/script/language.hpp"

// What the scenes that play a script share: it is the user's `file`, or else a built-in `example`.
namespace kinelab::app {

struct ScriptSource {
  std::string name, text;
  std::vector<std::string> warnings{};  // about the choice of script
};

struct ScriptParameters : Parameters {
  explicit ScriptParameters(const std::vector<Key>& examples);

  // Throws sim::InputError if the file cannot be read.
  ScriptSource source(const Settings& settings) const;

  Text file;
  Choice example;
  std::vector<Preset> presets;  // one for each example after the first

 private:
  std::string first_example_;
};

// For SceneType::open.
std::optional<std::vector<Assignment>> open_script(sim::ScriptKind kind, const std::string& path,
                                                   std::string_view extension);

}  // namespace kinelab::app
