#pragma once

#include <functional>

#include "app/plot/chart.hpp"

// Where values fall along an axis, and its ticks. The window's plots and the files share them.
namespace kinelab::app::plot {

struct Tick {
  double value;
  std::string label;  // empty for a minor one
};

struct Scale {
  Range range;
  bool is_logarithmic = false;

  // 0 at the low end and 1 at the high end. It is NaN for a value that has no place on the axis.
  double share(double value) const;
  // At round values, as many as fit along `length`. room(label) is the length that one needs, with its gap.
  std::vector<Tick> ticks(double length, const std::function<double(const std::string&)>& room) const;
};

}  // namespace kinelab::app::plot
