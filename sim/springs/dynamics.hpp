#pragma once

#include "sim/contact/obstacles.hpp"
#include "sim/core/vec3_array.hpp"
#include "sim/springs/network.hpp"

namespace kinelab::sim {

// The state of a body. Both arrays have the same stride, with room for a network's reach past the end.
struct Particles {
  Vec3Array position, velocity;
};

// Everything that accelerates a body's particles. Each spring is Hooke's law with a damper along it:
// on particle a, F = (spring·(|d| − rest) + damper·(v_b − v_a)·u)·u, where d = x_b − x_a and u = d/|d|.
struct Dynamics {
  const Network& network;
  float spring;   // N/m
  float damper;   // N·s/m
  float mass;     // kg, of one particle; the mean, if they differ
  float gravity;  // m/s², downward
  float drag;     // 1/s
  // 1 for each particle that forces move; 0 for one that keeps its velocity, and for the padding. If the
  // network has a mobility, a free particle has that in place of 1.
  std::span<const float> is_free;
  const Vec3Array* outside_force;  // N, or null for none
  Obstacles obstacles;
};

}  // namespace kinelab::sim
