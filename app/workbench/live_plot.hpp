#pragma once

#include "app/plot/chart.hpp"
#include "app/workbench/display.hpp"

namespace kinelab::app {

// One of the window's plots: what it draws, and which part of that is in view.
struct LivePlot {
  // Where a curve comes from.
  struct Source {
    std::size_t run, probe;  // places among the display's views and the scene's probes
    std::size_t color;
    bool is_original;  // of a branch
  };
  struct Contents {
    Panel panel;                  // both of its axes have a range
    std::vector<Source> sources;  // for each curve
  };
  static constexpr double recent_seconds = 10;

  // A curve against time has about `most_points`, and keeps its peaks.
  Contents contents(const Display& display, std::size_t most_points) const;
  // What is in view, for a file.
  Chart chart(const Display& display) const;

  bool is_zoomed() const { return x || y; }
  void reset_zoom() { x = y = std::nullopt; }

  Plot plot;
  bool shows_whole_run = false;  // since the last restart; else it shows the last few seconds
  std::optional<Range> x, y;     // as the user has zoomed them; else they follow the run
};

// `factor` times as wide, about the value that is `share` of the way along. It stops short of the limits of
// a double.
Range zoomed(Range range, double share, double factor);
// By a share of its width.
Range slid(Range range, double share);

}  // namespace kinelab::app
