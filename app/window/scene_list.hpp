#pragma once

#include <filesystem>

#include "app/workbench/runner.hpp"

namespace kinelab::app {

// Has the session open a scene or a file.
void open_target(Runner& runner, const std::string& target);

// Every scene under its category. True if one was chosen.
bool draw_scene_list(Runner& runner, const Display& display);

// A dialog that opens a file.
class FileDialog {
 public:
  void show() { must_open_ = true; }
  void draw(Runner& runner);

 private:
  void enter(const std::filesystem::path& folder);

  bool must_open_ = false;
  std::filesystem::path folder_ = ".";
  std::string typed_;
  std::vector<std::string> entries_;  // a folder's name ends in a slash
};

}  // namespace kinelab::app
