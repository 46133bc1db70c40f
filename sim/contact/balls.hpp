#pragma once

#include "sim/springs/dynamics.hpp"

namespace kinelab::sim {

struct Ball {
  glm::vec3 position, velocity;
  float radius;  // m
  float mass;    // kg
};

// Balls that fall under a body's gravity, and exchange momentum with its triangles and each other. They
// slide without friction and do not spin. It holds only working memory.
class BallContact {
 public:
  // The longest substep in which no ball can pass through a triangle.
  static double safe_step(std::span<const Ball> balls, const Dynamics& dynamics, const Particles& particles,
                          double dt);

  // Call it after each substep of the body.
  void substep(std::span<Ball> balls, std::span<const glm::uvec3> triangles, const Dynamics& dynamics,
               Particles& particles, float h);
  // Call it first, and whenever something else has moved the particles.
  void forget() { slack_ = 0; }

 private:
  void find_near(std::span<const Ball> balls, std::span<const glm::uvec3> triangles,
                 const Particles& particles);

  std::vector<std::pair<std::uint32_t, glm::uvec3>> near_;  // a ball and a triangle
  float slack_ = 0;  // how much nearer anything may come before near_ is out of date
};

}  // namespace kinelab::sim
