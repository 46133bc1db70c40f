#pragma once

#include "sim/core/require.hpp"

namespace kinelab::app {

// For a number that a user gave. The caller adds what it was for to the sim::InputError.
template <class Number>
Number in_range(Number value, Number lowest, Number highest) {
  sim::require(value >= lowest && value <= highest, "it must be from {} to {}, not {}", lowest, highest,
               value);
  return value;
}

}  // namespace kinelab::app
