#pragma once

#include <array>
#include <glm/gtc/quaternion.hpp>
#include <optional>
#include <string_view>

#include "sim/core/error.hpp"

namespace kinelab::sim {

// Three axes, 0 for x to 2 for z, in the order in which their turns are applied.
using EulerOrder = std::array<int, 3>;

// From three letters such as "xyz" or "ZXZ", or nothing.
inline std::optional<EulerOrder> parse_euler_order(std::string_view letters) {
  if (letters.size() != 3 || letters.find_first_not_of("xyzXYZ") != std::string_view::npos) return {};
  return EulerOrder{(letters[0] | 32) - 'x', (letters[1] | 32) - 'x', (letters[2] | 32) - 'x'};
}

inline glm::dvec3 unit_axis(int axis) {
  if (axis < 0 || axis > 2) throw InputError("an axis is 0, 1 or 2");
  return {axis == 0, axis == 1, axis == 2};
}

inline glm::dquat turn_about(int axis, double radians) { return glm::angleAxis(radians, unit_axis(axis)); }

// The first angle is applied first: for the order xyz this is Rz·Ry·Rx.
inline glm::dquat euler_rotation(EulerOrder order, glm::dvec3 radians) {
  return turn_about(order[2], radians[2]) * turn_about(order[1], radians[1]) *
         turn_about(order[0], radians[0]);
}

}  // namespace kinelab::sim
