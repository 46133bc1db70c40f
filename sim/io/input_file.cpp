#include "sim/io/input_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <fstream>

#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"
#include "sim/io/text.hpp"

namespace kinelab::sim {

namespace {
thread_local std::vector<ReadLog*> logs;
}

ReadLog::ReadLog() { logs.push_back(this); }

ReadLog::~ReadLog() { std::erase(logs, this); }

std::string read_file(const std::filesystem::path& path) {
  if (path.empty() || path.string().find('\0') != std::string::npos)
    throw InputError(fmt::format("cannot read {}: that is no file's name", in_quotes(path.string())));
  const auto failure = [&](std::string_view cause) {
    return InputError(fmt::format("cannot read {}: {}", path.string(), cause));
  };
  const auto require_room = [&](std::uintmax_t size) {
    limits::require_within(static_cast<double>(size), limits::file_bytes, "bytes in " + path.string());
  };
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error)
    throw failure(error == std::errc::not_supported ? "it is not an ordinary file" : error.message());
  require_room(size);
  limits::require_memory(static_cast<double>(size), path.string());

  // The size is only a guide: a file may be growing, and those of /proc claim to be empty.
  std::string bytes;
  bytes.reserve(size);
  std::ifstream file(path, std::ios::binary);
  for (char block[1 << 16]; file;) {
    bytes.append(block, file.read(block, sizeof block).gcount());
    if (bytes.size() > size) require_room(bytes.size());
  }
  if (!file.eof()) throw failure(std::strerror(errno));
  for (ReadLog* log : logs) log->files_.push_back(path);
  return bytes;
}

}  // namespace kinelab::sim
