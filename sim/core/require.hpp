#pragma once

#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <glm/fwd.hpp>

#include "sim/core/error.hpp"

// Checks of a caller's arguments. Each throws InputError.
namespace kinelab::sim {

template <class... Values>
void require(bool holds, fmt::format_string<const Values&...> message, const Values&... values) {
  if (!holds) throw InputError(fmt::format(message, values...));
}

inline bool is_finite(double value) { return std::isfinite(value); }

template <glm::length_t length, class Real>
bool is_finite(const glm::vec<length, Real>& vector) {
  for (glm::length_t i = 0; i < length; ++i) {
    if (!std::isfinite(vector[i])) return false;
  }
  return true;
}

template <class... Values>
void require_finite(std::string_view what, const Values&... values) {
  require((is_finite(values) && ...), "{} must be finite", what);
}

inline void require_non_negative(std::string_view what, double value) {
  require(value >= 0, "{} must be at least 0, not {}", what, value);
}

// `what` is a singular, such as "joint".
inline void require_index(std::string_view what, std::int64_t index, std::size_t count) {
  require(index >= 0 && static_cast<std::size_t>(index) < count, "there is no {} {} among {}", what, index,
          count);
}

}  // namespace kinelab::sim
