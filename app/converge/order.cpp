#include "app/converge/order.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace kinelab::app {

namespace {

constexpr double most_bend = 0.3;  // between the slopes of two halvings that count as one line
constexpr double least_falling_slope = 0.3;

struct Stretch {
  double slope, bend;

  // One on which the error falls is better than any level one, which may be only rounding.
  auto rank() const { return std::pair(slope < least_falling_slope, bend); }
};

}  // namespace

Order order_from(std::span<const double> errors, double floor) {
  constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
  const auto is_clear = [floor](double error) { return error > floor; };
  std::optional<Stretch> best;
  for (std::size_t i = 0; i + 2 < errors.size(); ++i) {
    if (!std::ranges::all_of(errors.subspan(i, 3), is_clear)) continue;
    const double first = std::log2(errors[i] / errors[i + 1]);
    const double second = std::log2(errors[i + 1] / errors[i + 2]);
    const Stretch stretch{(first + second) / 2, std::abs(first - second)};
    if (stretch.bend <= most_bend && (!best || stretch.rank() <= best->rank())) best = stretch;
  }
  if (best && best->slope >= least_falling_slope) return {best->slope};
  if (std::ranges::count_if(errors, [](double error) { return !std::isnan(error); }) < 3)
    return {unknown, "too many of its runs diverged"};
  const auto lost = std::ranges::find_if(errors, [floor](double error) { return error <= floor; });
  if (lost != errors.end()) {
    const std::string advice =
        "as small as rounding and the reference can show; raise dt, or make the scene softer";
    const double slope = lost - errors.begin() >= 2 ? std::log2(lost[-2] / lost[-1]) : unknown;
    if (slope >= least_falling_slope)
      return {slope, "that is from only two runs, whose next error is " + advice};
    return {unknown, "its error is " + advice};
  }
  if (best) {
    return {
        best->slope > -least_falling_slope ? best->slope : unknown,
        "its error does not fall with the step; the method is wrong, or the reference is of another model, "
        "or rounding has taken over"};
  }
  return {unknown,
          "its errors lie on no line; rounding, contact and chaos each hide an order, so try another dt or a "
          "shorter duration"};
}

}  // namespace kinelab::app
