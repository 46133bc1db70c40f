#pragma once

#include <glm/vec3.hpp>
#include <optional>

namespace kinelab::sim {

// Every point within `radius` of an upright box. With no half size it is a sphere.
struct RoundedBox {
  glm::vec3 center{0};
  glm::vec3 half_size{0};
  float radius = 0;

  bool operator==(const RoundedBox&) const = default;
};

// The fixed things that particles cannot enter. A World uses only the ground, and has colliders in place of
// the solid.
struct Obstacles {
  bool ground = false;  // all below y = 0
  std::optional<RoundedBox> solid;
  // In place of sliding, a particle that would enter the solid is put back where it was, and stops.
  bool revert = false;
  float friction = 0;   // Coulomb's coefficient, static and sliding
  float clearance = 0;  // m, that particles keep above the ground: a rope's radius

  bool operator==(const Obstacles&) const = default;
};

}  // namespace kinelab::sim
