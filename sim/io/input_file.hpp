#pragma once

#include <filesystem>
#include <string>

namespace kinelab::sim {

// A whole file's bytes. Throws InputError if it cannot be read or is over limits::file_bytes.
std::string read_file(const std::filesystem::path& path);

}  // namespace kinelab::sim
