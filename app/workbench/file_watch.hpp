#pragma once

#include <chrono>
#include <filesystem>
#include <utility>
#include <vector>

namespace kinelab::app {

// Notices when files are saved.
class FileWatch {
 public:
  // True once after one of the files has changed and then stayed so for a moment, which an editor needs to
  // finish writing it. `paths` gives the files; it is called only a few times a second.
  template <class Paths>
  bool has_changed(const Paths& paths) {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_look_) return false;
    next_look_ = now + std::chrono::milliseconds(150);
    std::vector<std::filesystem::path> names = paths();
    std::vector<std::filesystem::file_time_type> times;
    std::error_code missing;
    for (const auto& path : names) times.push_back(std::filesystem::last_write_time(path, missing));
    const bool are_same_files = std::exchange(names_, names) == names;
    const bool is_changing = std::exchange(times_, times) != times && are_same_files;
    return std::exchange(was_changing_, is_changing) && !is_changing;
  }

 private:
  std::chrono::steady_clock::time_point next_look_;
  std::vector<std::filesystem::path> names_;
  std::vector<std::filesystem::file_time_type> times_;
  bool was_changing_ = false;
};

}  // namespace kinelab::app
