#pragma once

#include "app/window/style.hpp"
#include "app/workbench/live_plot.hpp"

namespace kinelab::app {

// Draws a plot's axes, curves and legend in the present panel, and lets the mouse zoom and slide it.
void draw_plot(const Area& area, LivePlot& plot, const LivePlot::Contents& contents, const Display& display);

}  // namespace kinelab::app
