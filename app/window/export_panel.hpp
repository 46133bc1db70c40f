#pragma once

#include <atomic>

#include "app/workbench/runner.hpp"

namespace kinelab::app {

// Saves frames, videos, tables and recordings. An export replays the run on a thread of its own.
class ExportPanel {
 public:
  explicit ExportPanel(Runner& runner) : runner_(runner) {}
  ExportPanel(const ExportPanel&) = delete;
  ExportPanel& operator=(const ExportPanel&) = delete;
  ~ExportPanel();

  void draw(const Display& display, const Orbit& orbit);
  // How an export has ended, once.
  std::optional<Notice> take_outcome();

 private:
  void draw_options(const Display& display);
  void draw_saving(const Display& display);
  void start(const Orbit& orbit);

  Runner& runner_;
  int format_ = 0;
  std::string name_ = "out/frames", recording_name_ = "out/recording.toml", bvh_name_ = "out/clip.bvh";
  int size_[2] = {1280, 720};
  double from_ = 0, seconds_ = 4, fps_ = 60;
  bool is_transparent_ = false, uses_recorded_camera_ = false;

  std::int64_t total_ = 0;
  std::atomic<std::int64_t> done_ = 0;
  std::atomic<bool> is_cancelled_ = false;
  std::future<std::string> job_;  // last, so that it is waited for before the rest goes
};

}  // namespace kinelab::app
