#pragma once

#include "app/export/outputs.hpp"
#include "app/simulation/live_run.hpp"

namespace kinelab::app {

// An empty path is one that was not asked for.
struct WindowOptions {
  std::string screenshot, recording;  // saved as the window closes
  std::string shaders;                // a folder to watch
  float scale = 0;                    // of the panels; 0 for the desktop's
};

// Shows the window until it is closed.
void open_window(const Recording& start, const RunOptions& run, const WindowOptions& options);
// The same, going on from where a run is. The run becomes what the window last showed, unless that was
// another scene.
void open_window(LiveRun& live);

}  // namespace kinelab::app
