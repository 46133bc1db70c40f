#pragma once

#include <filesystem>

#include "render/draw/quality.hpp"

namespace kinelab::app {

// The window's size and layout, kept between runs. Lengths are in pixels at a scale of 1.
struct Preferences {
  float width = 1280, height = 720;
  float sidebar_width = 330, plots_height = 145;
  bool show_plots = true, show_profiler = false;
  bool split_branch = false;               // a branch's original is shown beside it, and not as a ghost
  std::optional<render::Quality> quality;  // if there is none, it is as high as keeps up

  bool operator==(const Preferences&) const = default;
};

// In the user's configuration folder.
std::filesystem::path preferences_path();
// The defaults if there is no file. Throws sim::InputError if it is damaged or of a later version.
Preferences load_preferences(const std::filesystem::path& path);
void save_preferences(const Preferences& preferences, const std::filesystem::path& path);

}  // namespace kinelab::app
