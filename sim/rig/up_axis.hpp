#pragma once

#include <glm/mat3x3.hpp>
#include <string_view>

// Which way is up in a file, written as an axis such as "z" or "-y".
namespace kinelab::sim {

// The shortest turn that takes the axis to +y.
inline glm::dmat3 upright_turn(std::string_view up) {
  const double sign = up.starts_with('-') ? -1 : 1;
  if (up.ends_with('x')) return {0, sign, 0, -sign, 0, 0, 0, 0, 1};
  if (up.ends_with('z')) return {1, 0, 0, 0, 0, -sign, 0, sign, 0};
  return {1, 0, 0, 0, sign, 0, 0, 0, sign};
}

inline glm::dvec3 up_vector(std::string_view up) { return glm::dvec3(0, 1, 0) * upright_turn(up); }

}  // namespace kinelab::sim
