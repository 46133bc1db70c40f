#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>

// What std::filesystem does not tell or do. A function that fails sets errno.
namespace kinelab::platform {

struct FileFacts {
  enum class Kind { ordinary, folder, device, other };

  Kind kind;
  std::uint64_t disk, number;         // together, the same for every name of one file
  std::int64_t seconds, nanoseconds;  // when it was last written
};

// Of the file that any links lead to.
std::optional<FileFacts> facts_of(const std::filesystem::path& path);

// Where the bytes that are written to a name end up.
struct Place {
  std::filesystem::path path;     // absolute
  std::optional<int> descriptor;  // of a stream that is open already
};

// "-" is standard output. It fails if links lead in a circle.
std::optional<Place> place_of(const std::filesystem::path& name);

// The same text for all spellings of a path that the system takes for one.
std::string plain_spelling(const std::filesystem::path& path);

bool is_read_only(const std::filesystem::path& path);
bool may_write_in(const std::filesystem::path& folder);
bool is_open_for_writing(int descriptor);

// These give a binary stream that no other program inherits, or null.
std::FILE* open_stream(int descriptor);
std::FILE* open_device(const std::filesystem::path& path);
// It fails with EEXIST if the name is taken. The file gets the permissions of `model`, if that exists, and
// can be removed while it is open.
std::FILE* create_file(const std::filesystem::path& path, const std::filesystem::path& model);

// Waits until what has been flushed is on the disk.
bool sync(std::FILE* file);

// Where the user's programs keep their settings.
std::filesystem::path settings_folder();

}  // namespace kinelab::platform
