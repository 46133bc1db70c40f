#pragma once

#include <kinelab/world.hpp>

#include "tests/support/checks.hpp"
#include "tests/support/crossings.hpp"

namespace kinelab::test {

inline constexpr double frame = 1 / 60.0;  // s
inline constexpr double g = 9.81;          // m/s²

inline void run(sim::World& world, double seconds) {
  for (long i = 0; i < std::lround(seconds / frame); ++i) world.step(frame);
}

// Of all the bodies, one after another.
inline std::vector<glm::vec3> positions_in(const sim::World& world) {
  std::vector<glm::vec3> all, own;
  for (const sim::BodyId body : world.bodies()) {
    world.copy_positions(body, own);
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

// Among all the bodies' triangles and those of these colliders. Colliders may cross each other.
inline int crossings_in(const sim::World& world, const std::vector<sim::ColliderId>& colliders = {}) {
  std::vector<glm::vec3> vertices;
  std::vector<glm::uvec3> triangles;
  for (const sim::ColliderId collider : colliders) {
    const sim::ColliderShape& shape = world.shape(collider);
    for (const glm::uvec3& t : shape.triangles)
      triangles.push_back(t + static_cast<unsigned>(vertices.size()));
    for (const glm::vec3& point : shape.points) vertices.push_back(world.pose(collider).apply(point));
  }
  const int among_colliders = count_crossings(vertices, triangles);
  for (const sim::BodyId body : world.bodies()) {
    for (const glm::uvec3& t : world.shape(body).triangles)
      triangles.push_back(t + static_cast<unsigned>(vertices.size()));
    for (std::size_t i = 0; i < world.size(body); ++i) vertices.push_back(world.position(body, i));
  }
  return count_crossings(vertices, triangles) - among_colliders;
}

// The farthest that any particle goes in so many seconds.
inline double farthest_move(sim::World& world, double seconds) {
  const std::vector<glm::vec3> before = positions_in(world);
  run(world, seconds);
  const std::vector<glm::vec3> after = positions_in(world);
  double farthest = 0;
  for (std::size_t i = 0; i < after.size(); ++i)
    farthest = std::max<double>(farthest, glm::distance(before[i], after[i]));
  return farthest;
}

// A level square of soft cloth.
inline sim::LatticeDef sheet(float side, int count, glm::vec3 position) {
  return {.size = {side, 0, side},
          .count = {count, 1, count},
          .material =
              {.mass = 0.2F * side * side, .spring = 100, .damper = 0.03F, .shear = 0.01F, .bend = 0.005F},
          .placement = {position}};
}

}  // namespace kinelab::test
