// A scene file and its meshes, as a recording holds them.
#pragma once

#include "app/scene_file/scene_file.hpp"
#include "app/scene_file/toml_file.hpp"

namespace kinelab::app {

// The table [copy], to go at the end of a recording.
std::string copy_as_toml(const SceneFile& file);
// `path` is where the scene file was. Throws sim::InputError with the line.
std::shared_ptr<const SceneFile> read_copy(const TomlFile& recording, const toml::node& copy,
                                           const std::filesystem::path& path);

}  // namespace kinelab::app
