#include "sim/io/output_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace kinelab::sim {

namespace fs = std::filesystem;

namespace {

fs::path hidden_name() {
  static std::atomic<unsigned> serial = 0;
  return fmt::format(".kinelab-{}-{}.part", getpid(), serial++);
}

std::runtime_error folder_failure(const fs::path& folder, std::string_view cause) {
  return std::runtime_error(
      fmt::format("cannot write in the folder {}: {}; choose another", folder.string(), cause));
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (error) throw folder_failure(folder, error.message());
}

}  // namespace

void prepare_folder(const fs::path& folder) {
  make_folder(folder);
  const fs::path trial = folder / hidden_name();
  std::FILE* file = std::fopen(trial.c_str(), "wb");
  if (file == nullptr) throw folder_failure(folder, std::strerror(errno));
  std::fclose(file);
  std::remove(trial.c_str());
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  if (path_ == "/dev/stdout") {  // which may be a file that the shell has opened, and is not ours to replace
    working_path_ = path_;
    file_ = fdopen(dup(STDOUT_FILENO), "wb");
    if (file_ == nullptr) fail();
    return;
  }
  make_folder(path_.parent_path());
  std::error_code absent;
  const fs::file_status status = fs::status(path_, absent);
  if (fs::is_regular_file(status) && fs::is_symlink(path_)) path_ = fs::canonical(path_);
  const bool replaceable = !fs::exists(status) || fs::is_regular_file(status);
  working_path_ = replaceable ? path_.parent_path() / hidden_name() : path_;
  file_ = std::fopen(working_path_.c_str(), "wbe");
  if (file_ == nullptr) fail();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  if (working_path_ != path_) std::remove(working_path_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (working_path_ != path_ && std::rename(working_path_.c_str(), path_.c_str()) != 0) fail();
  working_path_ = path_;
}

void OutputFile::fail() const {
  throw std::runtime_error(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace kinelab::sim
