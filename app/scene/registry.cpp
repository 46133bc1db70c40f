#include "app/scene/registry.hpp"

#include <fmt/core.h>

#include "app/scene_file/examples.hpp"
#include "sim/core/error.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

#define KINELAB_SCENE(name) SceneType name##_scene();
#include "app/gallery/scenes.def"
#undef KINELAB_SCENE

std::span<const SceneType> scene_types() {
  static const std::vector<SceneType> types{
#define KINELAB_SCENE(name) name##_scene(),
#include "app/gallery/scenes.def"
#undef KINELAB_SCENE
  };
  return types;
}

const SceneType& scene_type(std::string_view name) {
  std::vector<std::string> names;
  for (const SceneType& type : scene_types()) {
    if (sim::equal_ignoring_case(type.declaration.name, name)) return type;
    names.push_back(type.declaration.name);
  }
  for (const auto& example : example_scenes()) names.push_back(example->path.string());
  throw sim::InputError(fmt::format("there is no scene {}{} 'kinelab list' shows them all",
                                    sim::in_quotes(name), sim::suggestion(name, names)));
}

}  // namespace kinelab::app
