#include "sim/io/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <charconv>
#include <deque>
#include <fstream>
#include <set>
#include <stdexcept>
#include <utility>

#include "sim/io/text.hpp"

namespace kinelab::sim {

namespace fs = std::filesystem;

namespace {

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
  return fmt::format(".kinelab-{}-{}.part", getpid(), serial++);
}

[[noreturn]] void fail(const fs::path& path, int error = errno) {
  throw std::system_error(error, std::generic_category(), "cannot write " + path.string());
}

[[noreturn]] void fail(const fs::path& path, std::string_view cause) {
  throw std::runtime_error(fmt::format("cannot write {}: {}", path.string(), cause));
}

}  // namespace

Destination::Destination(const fs::path& name) {
  if (name.empty() || name.native().find('\0') != std::string::npos)
    fail(in_quotes(name.native()), "that is no file's name");
  // The links in this folder lead to files that the shell has opened, and that are not ours to replace.
  std::error_code error;
  const fs::path streams = "/proc" / fs::read_symlink("/proc/self", error) / "fd";
  const fs::path whole = name == "-" ? streams / "1" : fs::absolute(name);
  std::deque<fs::path> parts(whole.begin(), whole.end());
  constexpr int most_links = 40;  // as in Linux
  for (int links = 0; !parts.empty();) {
    const fs::path part = std::move(parts.front());
    parts.pop_front();
    if (part.empty() || part == ".") continue;
    path = part == ".." ? path.parent_path() : path / part;
    if (parts.empty() && path.parent_path() == streams) {
      const std::string& digits = part.native();
      std::from_chars(digits.data(), digits.data() + digits.size(), descriptor.emplace(-1));
    } else if (fs::is_symlink(path, error)) {
      if (++links > most_links) fail(name, ELOOP);
      const fs::path target = fs::read_symlink(path);
      parts.insert(parts.begin(), target.begin(), target.end());
      path = path.parent_path();
    }
  }
}

void require_writable(const fs::path& path) {
  const Destination destination(path);
  if (destination.descriptor) {
    const int flags = fcntl(*destination.descriptor, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) fail(path, "it is not open for writing");
    return;
  }
  if (!path.has_filename()) fail(path, EISDIR);
  if (struct stat earlier{}; stat(destination.path.c_str(), &earlier) == 0) {
    if (S_ISDIR(earlier.st_mode)) fail(path, EISDIR);
    // access() lets root write anything, but a file with no write bit was meant to be kept.
    if ((earlier.st_mode & 0222) == 0 || access(destination.path.c_str(), W_OK) != 0)
      fail(path, "it is read-only; choose another name, or make it writable");
    if (!S_ISREG(earlier.st_mode)) return;
  } else if (errno != ENOENT) {
    fail(path);
  }
  fs::path folder = destination.path.parent_path();
  while (!fs::exists(folder)) folder = folder.parent_path();
  if (access(folder.c_str(), W_OK | X_OK) != 0) fail(path);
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
    file_ = fdopen(fcntl(*destination.descriptor, F_DUPFD_CLOEXEC, 0), "wb");
  } else if (fs::is_other(destination.path)) {
    file_ = std::fopen(path_.c_str(), "wbe");
  } else {
    final_path_ = destination.path;
    open_hidden_file();
  }
  if (file_ == nullptr) fail(path_);
}

void OutputFile::open_hidden_file() {
  std::error_code error;
  fs::create_directories(final_path_.parent_path(), error);
  if (error) fail(path_, error.value());
  struct stat earlier {};
  const bool replaces = stat(final_path_.c_str(), &earlier) == 0;
  const std::scoped_lock lock(hidden_files().mutex);
  int descriptor = -1;
  do {
    working_path_ = final_path_.parent_path() / hidden_name();
    descriptor = open(working_path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
  } while (descriptor < 0 && errno == EEXIST);
  if (descriptor < 0) fail(path_);
  hidden_files().paths.insert(working_path_);
  if (replaces) {
    // Only root can keep another user's name on a file; anyone can keep a group of their own.
    [[maybe_unused]] const bool keeps_group = fchown(descriptor, earlier.st_uid, earlier.st_gid) == 0 ||
                                              fchown(descriptor, -1, earlier.st_gid) == 0;
    fchmod(descriptor, earlier.st_mode & 0777);
  }
  file_ = fdopen(descriptor, "wb");
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  remove_hidden_file();
}

void OutputFile::remove_hidden_file() {
  if (final_path_.empty()) return;
  const std::scoped_lock lock(hidden_files().mutex);
  std::remove(working_path_.c_str());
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
  if (std::fflush(file_) != 0 || (!final_path_.empty() && fsync(fileno(file_)) != 0)) fail(path_);
}

void OutputFile::close() {
  require_open();
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail(path_);
}

void OutputFile::commit() {
  close();
  if (final_path_.empty()) return;
  const std::scoped_lock lock(hidden_files().mutex);
  if (std::rename(working_path_.c_str(), final_path_.c_str()) != 0) fail(path_);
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
  for (const fs::path& path : hidden_files().paths) std::remove(path.c_str());
  return lock;
}

}  // namespace kinelab::sim
