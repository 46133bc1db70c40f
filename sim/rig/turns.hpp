#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>

#include "sim/rig/aim.hpp"
#include "sim/rig/jacobian.hpp"

// Small tools for rotations.
namespace kinelab::sim {

inline constexpr glm::dquat no_turn{1, 0, 0, 0};

// The inverse of rotation_vector().
inline glm::dquat rotation_by(glm::dvec3 vector) {
  const double angle = glm::length(vector);
  return angle < 1e-12 ? no_turn : glm::angleAxis(angle, vector / angle);
}

// Of length 1, or `otherwise` if it has no length.
inline glm::dvec3 direction_of(glm::dvec3 vector, glm::dvec3 otherwise = glm::dvec3(0)) {
  const double length = glm::length(vector);
  return length > 1e-100 ? vector / length : otherwise;
}

// The part of a vector that is square to a unit axis.
inline glm::dvec3 across(glm::dvec3 vector, glm::dvec3 axis) {
  return vector - glm::dot(vector, axis) * axis;
}

inline double angle_between(glm::dvec3 a, glm::dvec3 b) {
  return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b));
}

// From -π to π: how far a rotation turns about a unit axis, once its swing of that axis is taken out.
inline double twist_about(glm::dvec3 axis, const glm::dquat& rotation) {
  const double sine = glm::dot(axis, glm::dvec3(rotation.x, rotation.y, rotation.z));
  return 2 * std::atan2(rotation.w < 0 ? -sine : sine, std::abs(rotation.w));
}

// The rotation that takes x along `first`, and y as near to `second` as it can.
inline glm::dquat frame_along(glm::dvec3 first, glm::dvec3 second) {
  const glm::dvec3 x = direction_of(first, {1, 0, 0});
  const glm::dvec3 y = across(direction_of(second), x);
  if (glm::length(y) < 1e-6) return rotation_between({1, 0, 0}, x);
  return glm::quat_cast(glm::dmat3(x, glm::normalize(y), glm::cross(x, glm::normalize(y))));
}

// A joint's rotation, from a matrix that may also scale it. One that mirrors counts as a negative scale.
inline glm::dquat orientation_of(const glm::dmat4& world) {
  const double sign = glm::determinant(glm::dmat3(world)) < 0 ? -1 : 1;
  return frame_along(sign * world[0], sign * world[1]);
}

// The mean of rotations that are near each other.
class MeanRotation {
 public:
  void add(const glm::dquat& rotation) { sum_ += glm::dot(sum_, rotation) < 0 ? -rotation : rotation; }
  glm::dquat value() const { return glm::normalize(sum_); }

 private:
  glm::dquat sum_{0, 0, 0, 0};
};

}  // namespace kinelab::sim
