#pragma once

#include <glm/vec3.hpp>
#include <optional>
#include <span>

namespace kinelab::app {

// The mouse as a ray in the world, so that a recorded drag does not depend on the window or the camera.
struct Pointer {
  glm::vec3 origin{0};
  glm::vec3 direction{0, 0, -1};  // of length 1
  // How far from the ray a point still counts as under the mouse: reach + spread × its distance.
  float reach = 0, spread = 0.015F;
  bool secondary = false;  // the right button, or the left with Ctrl

  // The point under the mouse: of those within reach, the nearest to the ray, with a bias to the front.
  // `radius` is the size at which the points are drawn.
  std::optional<std::size_t> pick(std::span<const glm::vec3> points, float radius = 0) const;

  // Where the ray meets a plane, or the nearest it comes to `point` if it does not. To drag a thing,
  // pass where it was grabbed and the ray's direction at that time.
  glm::vec3 on_plane(glm::vec3 point, glm::vec3 normal) const;

  bool operator==(const Pointer&) const = default;
};

}  // namespace kinelab::app
