#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace kinelab::app {

// A dialog that chooses a file.
class FileDialog {
 public:
  void show(std::string title, std::string advice);
  // For a scene file. It asks before it gives a file that exists.
  void show_for_saving(const std::filesystem::path& suggestion);
  // Gives the file once, when it is chosen.
  std::optional<std::filesystem::path> draw();
  bool is_open() const { return is_open_ || must_open_; }

 private:
  void enter(const std::filesystem::path& folder);
  std::optional<std::filesystem::path> draw_entries();

  std::string title_ = "File", advice_;
  bool must_open_ = false, is_open_ = false, must_focus_ = false;
  std::filesystem::path folder_ = ".";
  std::string new_name_;  // empty unless it is for saving
  std::string typed_;
  std::filesystem::path replaced_;    // the file that the user has been warned of
  std::vector<std::string> entries_;  // a folder's name ends in a slash
};

}  // namespace kinelab::app
