#pragma once

#include <span>
#include <string>

namespace kinelab::app {

struct Order {
  double value;        // p, where the error goes as hᵖ; NaN if it cannot be told
  std::string remark;  // why not, or why it is doubtful
};

// From the errors at steps that halve, with NaN for a run that diverged. An error under `floor` says nothing.
//
// A long step is not yet in the asymptotic range, and a short one is lost in rounding. So the order is the
// slope over the three neighbouring errors that lie most nearly on a line on logarithmic axes.
Order order_from(std::span<const double> errors, double floor);

}  // namespace kinelab::app
