#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <string_view>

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

// How far apart two numbers are. Text, which "nan" is too, is either the same or infinitely far.
inline double cell_distance(std::string_view a, std::string_view b) {
  if (a == b) return 0;
  const std::optional<double> x = as_number(a);
  const std::optional<double> y = as_number(b);
  return x && y ? std::abs(*x - *y) : std::numeric_limits<double>::infinity();
}

}  // namespace kinelab::app
