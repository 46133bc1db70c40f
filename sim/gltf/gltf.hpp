#pragma once

#include <filesystem>

#include "sim/skin/character.hpp"

namespace kinelab::sim {

// Reads the default scene of a .gltf, .glb or .vrm file, with its parts in the order of their nodes. `path`
// names it in messages, and its buffers and images are found beside it. Throws InputError.
Character read_gltf(std::string_view bytes, const std::filesystem::path& path);

}  // namespace kinelab::sim
