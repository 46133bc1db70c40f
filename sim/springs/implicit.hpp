#pragma once

#include "sim/core/scratch.hpp"
#include "sim/springs/dynamics.hpp"

namespace kinelab::sim {

// Solves implicit Euler's equation for a body (Baraff and Witkin, "Large Steps in Cloth Simulation", 1998):
// by Chebyshev's iteration, or by Newton's method if the body is a chain or is too much for that. It holds
// only working memory.
class ImplicitSolver {
 public:
  // Replaces v by the velocities at the end of a step of h seconds from x. Both are laid out as in a
  // Vec3Array. Throws Diverged if neither method converges.
  void solve(const Dynamics& dynamics, std::span<const float> x, std::span<float> v, double h);

 private:
  struct Methods;
  Scratch<Methods> methods_;
};

}  // namespace kinelab::sim
