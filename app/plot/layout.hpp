#pragma once

#include "app/plot/chart.hpp"
#include "app/plot/drawing.hpp"

namespace kinelab::app::plot {

// Gives each part of a chart its place. Every length follows the chart's size.
Drawing lay_out(const Chart& chart);

}  // namespace kinelab::app::plot
