#pragma once

#include <span>

// The keyframed values of the bones language, at frame f. Each takes its command's numbers, in their order.
namespace kinelab::sim::curves {

// v1 t1 … vn tn v
double piecewise(std::span<const double> numbers, double f);
// t1 v1 … tn vn
double lerp(std::span<const double> numbers, double f);
// t1 a1 b1 c1 … tn an
double bezier(std::span<const double> numbers, double f);
// t1 v1 … tn vn, with handles that follow each key's slope for a third of the interval.
double auto_bezier(std::span<const double> numbers, double f);

}  // namespace kinelab::sim::curves
