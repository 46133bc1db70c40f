#include "sim/io/input_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"

namespace kinelab::sim {

std::string read_file(const std::filesystem::path& path) {
  const auto failure = [&](std::string_view cause) {
    return InputError(fmt::format("cannot read {}: {}", path.string(), cause));
  };
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error)
    throw failure(error == std::errc::not_supported ? "it is not an ordinary file" : error.message());
  limits::require_within(static_cast<double>(size), limits::file_bytes, "bytes in " + path.string());
  limits::require_memory(static_cast<double>(size), path.string());

  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) throw failure(std::strerror(errno));
  return bytes;
}

}  // namespace kinelab::sim
