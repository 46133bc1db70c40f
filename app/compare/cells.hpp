#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <string_view>

#include "app/compare/compare.hpp"
#include "sim/core/error.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

inline std::optional<double> as_number(std::string_view text) {
  if (text.find_first_of("+-.0123456789") != 0) return {};
  try {
    return sim::parse_number(text);
  } catch (const sim::InputError&) {
    return {};
  }
}

// As C, Python, Java, JavaScript and MATLAB print a number that is not finite.
inline bool is_non_finite(std::string_view text) {
  if (text.find_first_of("+-") == 0) text.remove_prefix(1);
  return sim::equal_ignoring_case(text, "nan") || sim::equal_ignoring_case(text, "inf") ||
         sim::equal_ignoring_case(text, "infinity");
}

struct CellDifference {
  double distance;  // text is either the same or infinitely far; NaN is far even from itself
  bool is_allowed;
};

inline CellDifference compare_cells(std::string_view a, std::string_view b, const Tolerance& tolerance) {
  if (a == b && !is_non_finite(a)) return {0, true};
  const std::optional<double> x = as_number(a);
  const std::optional<double> y = as_number(b);
  if (!x || !y) return {std::numeric_limits<double>::infinity(), false};
  return {std::abs(*x - *y), tolerance.allows(*x, *y)};
}

}  // namespace kinelab::app
