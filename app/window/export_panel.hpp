#pragma once

#include "app/export/export_job.hpp"
#include "app/workbench/runner.hpp"

namespace kinelab::app {

// Has the session call write(), unless the file is one that is in use.
void post_saving(Runner& runner, const std::string& path,
                 const std::function<void(Session&, const std::string&)>& write);

// Saves stills, frames, videos, meshes, tables, charts and recordings.
class ExportPanel {
 public:
  explicit ExportPanel(Runner& runner) : runner_(runner) {}

  void draw(const Display& display, const Orbit& orbit);
  // How an export has ended, once.
  std::optional<Notice> take_outcome();

 private:
  void draw_options(const Display& display);
  void draw_saving(const Display& display);
  void draw_times(const Display& display);
  void start(const Display& display, const Orbit& orbit);

  Runner& runner_;
  std::size_t format_ = 0;
  std::string name_ = "out/frames", recording_name_ = "out/recording.toml", bvh_name_ = "out/clip.bvh";
  int size_[2] = {1280, 720};
  double from_ = 0, seconds_ = 4, fps_ = 60;
  bool is_transparent_ = false, uses_recorded_camera_ = false;
  std::optional<ExportJob> job_;
};

}  // namespace kinelab::app
