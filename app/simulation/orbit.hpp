#pragma once

#include <string_view>

#include "app/scene/scene.hpp"

namespace kinelab::app {

// How far the user has moved the camera from a scene's own framing.
struct Orbit {
  float yaw = 0, pitch = 0;  // rad
  float zoom = 1;
  glm::vec2 pan{0};  // across the picture, in halves of its height at a zoom of 1

  // Each takes a move of the mouse, in picture heights, rightward and upward.
  void turn(glm::vec2 move, const Framing& framing);
  void slide(glm::vec2 move);
  // By this many clicks of the wheel.
  void zoom_in(float clicks);
  // False unless it is an arrow key, + or -.
  bool press_key(std::string_view key, const Framing& framing);

  // `aspect` is the picture's width over its height.
  render::Camera camera(const Framing& framing, float aspect) const;

  bool operator==(const Orbit&) const = default;
};

// The ray through a point of the picture, which runs from -1 to 1 rightward and upward.
Pointer pointer_at(const render::Camera& camera, glm::vec2 point);

}  // namespace kinelab::app
