#pragma once

#include <span>
#include <string_view>

#include "app/scene/scene.hpp"

namespace kinelab::app {

// Every scene of app/gallery/scenes.def.
std::span<const SceneType> scene_types();

// Throws sim::InputError, with the nearest name, if there is no such scene.
const SceneType& scene_type(std::string_view name);

}  // namespace kinelab::app
