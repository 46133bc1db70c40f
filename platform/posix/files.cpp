#include "platform/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <deque>

namespace kinelab::platform {

namespace fs = std::filesystem;

namespace {

#ifdef __APPLE__
constexpr auto time_written = &stat::st_mtimespec;
fs::path stream_folder() { return "/dev/fd"; }
#else
constexpr auto time_written = &stat::st_mtim;
fs::path stream_folder() {
  std::error_code error;
  return "/proc" / fs::read_symlink("/proc/self", error) / "fd";
}
#endif

}  // namespace

std::optional<FileFacts> facts_of(const fs::path& path) {
  using enum FileFacts::Kind;
  struct stat file {};
  if (stat(path.c_str(), &file) != 0) return {};
  const auto kind = S_ISREG(file.st_mode)   ? ordinary
                    : S_ISDIR(file.st_mode) ? folder
                    : S_ISCHR(file.st_mode) ? device
                                            : other;
  return FileFacts{kind, static_cast<std::uint64_t>(file.st_dev), file.st_ino, (file.*time_written).tv_sec,
                   (file.*time_written).tv_nsec};
}

std::optional<Place> place_of(const fs::path& name) {
  // The links in this folder lead to files that the shell has opened, and that are not ours to replace.
  const fs::path streams = stream_folder();
  const fs::path whole = name == "-" ? streams / "1" : fs::absolute(name);
  std::deque<fs::path> parts(whole.begin(), whole.end());
  Place place;
  fs::path& path = place.path;
  constexpr int most_links = 40;  // as in Linux
  for (int links = 0; !parts.empty();) {
    const fs::path part = std::move(parts.front());
    parts.pop_front();
    if (part.empty() || part == ".") continue;
    path = part == ".." ? path.parent_path() : path / part;
    if (parts.empty() && path.parent_path() == streams) {
      const std::string& digits = part.native();
      std::from_chars(digits.data(), digits.data() + digits.size(), place.descriptor.emplace(-1));
    } else if (std::error_code error; fs::is_symlink(path, error)) {
      if (++links > most_links) {
        errno = ELOOP;
        return {};
      }
      const fs::path target = fs::read_symlink(path);
      parts.insert(parts.begin(), target.begin(), target.end());
      path = path.parent_path();
    }
  }
  return place;
}

std::string plain_spelling(const fs::path& path) { return path; }

// access() lets root write anything, but a file with no write bit was meant to be kept.
bool is_read_only(const fs::path& path) {
  struct stat file {};
  return stat(path.c_str(), &file) != 0 || (file.st_mode & 0222) == 0 || access(path.c_str(), W_OK) != 0;
}

bool may_write_in(const fs::path& folder) { return access(folder.c_str(), W_OK | X_OK) == 0; }

bool is_open_for_writing(int descriptor) {
  const int flags = fcntl(descriptor, F_GETFL);
  return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY;
}

std::FILE* open_stream(int descriptor) { return fdopen(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "wb"); }

std::FILE* open_device(const fs::path& path) { return std::fopen(path.c_str(), "wbe"); }

std::FILE* create_file(const fs::path& path, const fs::path& model) {
  struct stat earlier {};
  const bool has_model = stat(model.c_str(), &earlier) == 0;
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, has_model ? 0600 : 0666);
  if (descriptor < 0) return nullptr;
  if (has_model) {
    // Only root can keep another user's name on a file; anyone can keep a group of their own.
    [[maybe_unused]] const bool keeps_group = fchown(descriptor, earlier.st_uid, earlier.st_gid) == 0 ||
                                              fchown(descriptor, -1, earlier.st_gid) == 0;
    fchmod(descriptor, earlier.st_mode & 0777);
  }
  return fdopen(descriptor, "wb");
}

bool sync(std::FILE* file) { return fsync(fileno(file)) == 0; }

fs::path settings_folder() {
  const auto variable = [](const char* name) { return fs::path(std::getenv(name) ? std::getenv(name) : ""); };
  const fs::path folder = variable("XDG_CONFIG_HOME");
  return folder.is_absolute() ? folder : variable("HOME") / ".config";
}

}  // namespace kinelab::platform
