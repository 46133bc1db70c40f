#pragma once

#include "sim/core/scratch.hpp"
#include "sim/springs/dynamics.hpp"

namespace kinelab::sim {

// Solves implicit Euler's equation for a body by Newton's method, in double precision, with a sparse
// Cholesky factorisation (Baraff and Witkin, "Large Steps in Cloth Simulation", 1998) and a line search
// (Gast and others, "Optimization Integrator for Large Time Steps", 2015). It holds only working memory.
class ImplicitSolver {
 public:
  // Replaces v by the velocities at the end of a step of h seconds from x. Both are laid out as in a
  // Vec3Array. Throws Diverged if Newton's method does not converge.
  void solve(const Dynamics& dynamics, std::span<const float> x, std::span<float> v, double h);

 private:
  struct Newton;
  Scratch<Newton> newton_;
};

}  // namespace kinelab::sim
