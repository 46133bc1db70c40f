#pragma once

#include <span>

#include "app/plot/chart.hpp"

// How much of an axis to show. The window's plots and the files share the rule.
namespace kinelab::app::plot {

using Coordinate = std::vector<double> Curve::*;

// All the values. `margin` is a share of their span, to be added at each end.
Range whole_range(std::span<const Curve> curves, Coordinate coordinate, bool is_logarithmic, double margin);

// The same with a small margin, but a curve that has diverged, or is plainly on its way to it, does not
// flatten the others. If all have diverged, a linear axis shows them as they were before.
Range steady_range(std::span<const Curve> curves, Coordinate coordinate, bool is_logarithmic);

}  // namespace kinelab::app::plot
