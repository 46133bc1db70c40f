#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace kinelab::sim::gltf {

// The bytes in a data: URI (RFC 2397), or in the file that a URI names, starting from `folder`. Nothing is
// fetched from a network. Throws InputError, with a message of one short line.
std::string read_uri(std::string_view uri, const std::filesystem::path& folder);

}  // namespace kinelab::sim::gltf
