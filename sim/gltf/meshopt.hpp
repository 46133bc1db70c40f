#pragma once

#include "sim/gltf/json.hpp"

namespace kinelab::sim::gltf {

// The bytes of a buffer view, from its EXT_meshopt_compression object and the bytes that this points to.
// Throws InputError.
std::string decode_meshopt(const Json& extension, std::string_view compressed);

}  // namespace kinelab::sim::gltf
