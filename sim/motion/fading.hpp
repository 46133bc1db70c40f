#pragma once

#include <algorithm>

// The two curves with which a correction dies away from the moment that needs it. They are quintic Hermite
// polynomials, so they add no acceleration there, nor where they end.
namespace kinelab::sim {

// Starts at 1 with no slope, and is 0 from `length` on.
inline double fading_value(double distance, double length) {
  const double x = std::clamp(distance / length, 0.0, 1.0);
  return 1 - x * x * x * (10 - 15 * x + 6 * x * x);
}

// Starts at 0 with a slope of 1, and is 0 again from `length` on.
inline double fading_slope(double distance, double length) {
  const double x = std::clamp(distance / length, 0.0, 1.0);
  return distance * (1 - x) * (1 - x) * (1 - x) * (1 + 3 * x);
}

}  // namespace kinelab::sim
