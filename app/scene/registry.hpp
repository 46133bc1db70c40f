#pragma once

#include <span>
#include <string_view>

#include "app/scene/scene.hpp"

namespace kinelab::app {

// Every scene of app/gallery/scenes.def.
std::span<const SceneType> scene_types();

// Throws sim::InputError, with the nearest name, if there is no such scene.
const SceneType& scene_type(std::string_view name);
// The same, where a scene file's type might stand instead.
inline std::shared_ptr<const SceneType> shared_scene_type(std::string_view name) {
  return {std::shared_ptr<void>(), &scene_type(name)};  // it lives as long as the program, so has no owner
}

}  // namespace kinelab::app
