#pragma once

#include "sim/core/scratch.hpp"
#include "sim/springs/dynamics.hpp"

namespace kinelab::sim {

struct Ball {
  glm::vec3 position, velocity;
  float radius;  // m
  float mass;    // kg
};

// Balls that fall under a body's gravity, and exchange momentum with its triangles and each other. They
// slide without friction and do not spin, where a World's do both. It holds only working memory, and throws
// InputError if an argument makes no sense.
class BallContact {
 public:
  static constexpr float elasticity = 0.6F;  // against each other and the ground

  // The longest substep in which no ball can pass through a triangle.
  static double safe_step(std::span<const Ball> balls, const Dynamics& dynamics, const Particles& particles,
                          double dt);

  // Call it after each substep of the body.
  void substep(std::span<Ball> balls, std::span<const glm::uvec3> triangles, const Dynamics& dynamics,
               Particles& particles, float h);
  // Nothing is kept from one substep to the next, so this need not be called.
  void forget() {}

 private:
  struct Workspace;
  Scratch<Workspace> workspace_;
};

}  // namespace kinelab::sim
