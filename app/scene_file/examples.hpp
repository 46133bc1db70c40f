// The scene files of assets/scenes, which are built into the program.
#pragma once

#include "app/scene_file/scene_file.hpp"

namespace kinelab::app {

// In the order that they are listed. Each one's path is its name, such as "flag".
std::span<const std::shared_ptr<const SceneFile>> example_scenes();
// Null if there is none of that name.
std::shared_ptr<const SceneFile> find_example(std::string_view name);
// What New scene starts with.
std::shared_ptr<const SceneFile> empty_scene();

}  // namespace kinelab::app
