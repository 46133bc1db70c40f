#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace kinelab::app {

// Where each frame of a sequence goes. The names differ only in a number before the extension.
using FramePath = std::function<std::filesystem::path(std::int64_t frame)>;

// DIR/0000.EXT and so on.
std::filesystem::path numbered_path(const std::filesystem::path& folder, std::int64_t frame,
                                    std::string_view extension);
FramePath numbered_frames(std::filesystem::path folder, std::string extension);

// Standard output, a pipe or a device, whose reader may be waiting for each row.
bool is_stream(const std::filesystem::path& path);

// All that one command or export reads and writes. Each fills one in, and checks it before it writes
// anything.
class FilePlan {
 public:
  // Files, or folders to which no frames may be added.
  void reads(std::span<const std::filesystem::path> paths);
  // `writer` names the output in messages, as "--csv" does. An empty path is one that was not asked for.
  void writes(std::string writer, const std::filesystem::path& path);
  // A file that only a failure would write.
  void may_write(std::string writer, const std::filesystem::path& path);
  // Frames 0 to count - 1.
  void writes_frames(std::string writer, FramePath path, std::int64_t count);

  // Throws sim::InputError if an output is an input or another output, under any name.
  void check_for_clashes();
  // The same, and throws std::runtime_error if an output cannot be written.
  void check();
  // The same for the plan of a whole command, whose interrupt then says what was and was not written.
  void check_command();

  // After the work: a warning for each sequence whose folder still has frames from before the check.
  std::vector<std::string> stale_frames() const;

 private:
  // Tells a file from an earlier one of the same name. It is all zero if there is none.
  using Stamp = std::tuple<std::uint64_t, std::int64_t, std::int64_t>;

  struct File {
    std::string writer;
    std::filesystem::path path;
    bool is_certain;
    Stamp earlier;
  };
  struct Sequence {
    std::string writer;
    FramePath path;
    std::int64_t count;
    std::map<std::int64_t, Stamp> earlier;  // by frame
  };

  static Stamp stamp_of(const std::filesystem::path& path);
  std::string what_is_left() const;

  std::vector<std::filesystem::path> inputs_;
  std::vector<File> files_;
  std::vector<Sequence> sequences_;
};

}  // namespace kinelab::app
