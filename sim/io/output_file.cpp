#include "sim/io/output_file.hpp"

#include <fmt/core.h>

#include <atomic>
#include <cerrno>
#include <fstream>
#include <set>
#include <stdexcept>
#include <utility>

#include "platform/files.hpp"
#include "platform/process.hpp"
#include "sim/io/text.hpp"

namespace kinelab::sim {

namespace fs = std::filesystem;

namespace {

using FileKind = platform::FileFacts::Kind;

struct HiddenFiles {
  std::mutex mutex;
  std::set<fs::path> paths;
};

// Never destroyed, since another thread may need it while the program ends.
HiddenFiles& hidden_files() {
  static auto* const files = new HiddenFiles;
  return *files;
}

fs::path hidden_name() {
  static std::atomic<unsigned> serial = 0;
  return fmt::format(".kinelab-{}-{}.part", platform::process_id(), serial++);
}

[[noreturn]] void fail(const fs::path& path, std::error_code error) {
  throw std::system_error(error, "cannot write " + path.string());
}

[[noreturn]] void fail(const fs::path& path, int error = errno) {
  fail(path, std::error_code(error, std::generic_category()));
}

[[noreturn]] void fail(const fs::path& path, std::string_view cause) {
  throw std::runtime_error(fmt::format("cannot write {}: {}", path.string(), cause));
}

}  // namespace

Destination::Destination(const fs::path& name) {
  if (name.empty() || name.string().find('\0') != std::string::npos)
    fail(in_quotes(name.string()), "that is no file's name");
  std::optional<platform::Place> place = platform::place_of(name);
  if (!place) fail(name);
  path = std::move(place->path);
  descriptor = place->descriptor;
}

void require_writable(const fs::path& path) {
  const Destination destination(path);
  if (destination.descriptor) {
    if (!platform::is_open_for_writing(*destination.descriptor)) fail(path, "it is not open for writing");
    return;
  }
  if (!path.has_filename()) fail(path, EISDIR);
  if (const auto earlier = platform::facts_of(destination.path)) {
    if (earlier->kind == FileKind::folder) fail(path, EISDIR);
    if (platform::is_read_only(destination.path))
      fail(path, "it is read-only; choose another name, or make it writable");
    if (earlier->kind != FileKind::ordinary) return;
  } else if (errno != ENOENT) {
    fail(path);
  }
  fs::path folder = destination.path.parent_path();
  while (folder.has_relative_path() && !fs::exists(folder)) folder = folder.parent_path();
  if (!platform::may_write_in(folder)) fail(path);
}

void prepare_folder(const fs::path& folder) {
  try {
    const OutputFile trial(folder / hidden_name());
  } catch (const std::system_error& error) {
    throw std::runtime_error(fmt::format("cannot write in the folder {}: {}; choose another", folder.string(),
                                         error.code().message()));
  }
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)), working_path_(path_) {
  require_writable(path_);
  const Destination destination(path_);
  if (destination.descriptor) {
    file_ = platform::open_stream(*destination.descriptor);
  } else if (const auto file = platform::facts_of(destination.path);
             file && file->kind != FileKind::ordinary) {
    file_ = platform::open_device(path_);
  } else {
    final_path_ = destination.path;
    open_hidden_file();
  }
  if (file_ == nullptr) fail(path_);
}

void OutputFile::open_hidden_file() {
  std::error_code error;
  fs::create_directories(final_path_.parent_path(), error);
  if (error) fail(path_, error);
  const std::scoped_lock lock(hidden_files().mutex);
  do {
    working_path_ = final_path_.parent_path() / hidden_name();
    file_ = platform::create_file(working_path_, final_path_);
  } while (file_ == nullptr && errno == EEXIST);
  if (file_ == nullptr) fail(path_);
  hidden_files().paths.insert(working_path_);
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  remove_hidden_file();
}

void OutputFile::remove_hidden_file() {
  if (final_path_.empty()) return;
  const std::scoped_lock lock(hidden_files().mutex);
  std::error_code ignored;
  fs::remove(working_path_, ignored);
  hidden_files().paths.erase(working_path_);
  final_path_.clear();
}

void OutputFile::require_open() const {
  if (file_ == nullptr) fail(path_, "it has been closed");
  if (std::ferror(file_) != 0) fail(path_, "an earlier part of it was lost");
}

void OutputFile::write(std::string_view bytes) {
  require_open();
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail(path_);
}

void OutputFile::sync() {
  require_open();
  if (std::fflush(file_) != 0 || (!final_path_.empty() && !platform::sync(file_))) fail(path_);
}

void OutputFile::close() {
  require_open();
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail(path_);
}

void OutputFile::commit() {
  close();
  if (final_path_.empty()) return;
  const std::scoped_lock lock(hidden_files().mutex);
  std::error_code error;
  fs::rename(working_path_, final_path_, error);
  if (error) fail(path_, error);
  hidden_files().paths.erase(std::exchange(working_path_, path_));
  final_path_.clear();
}

// By a copy, since the other name may be on another disk, or a link, or have permissions of its own.
void OutputFile::commit_as(fs::path path) {
  require_open();
  if (final_path_.empty()) fail(path, fmt::format("its bytes have gone to {} already", path_.string()));
  OutputFile other(path);
  close();
  std::ifstream written(working_path_, std::ios::binary);
  for (char block[1 << 16]; written;)
    other.write({block, static_cast<std::size_t>(written.read(block, sizeof block).gcount())});
  if (!written.eof()) fail(path);
  written.close();  // Windows removes no file that a stream has open
  other.commit();
  remove_hidden_file();
  working_path_ = path_ = std::move(path);
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

std::unique_lock<std::mutex> discard_unfinished_files() {
  std::unique_lock lock(hidden_files().mutex);
  std::error_code ignored;
  for (const fs::path& path : hidden_files().paths) fs::remove(path, ignored);
  return lock;
}

}  // namespace kinelab::sim
