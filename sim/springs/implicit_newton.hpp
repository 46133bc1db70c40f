#pragma once

#include "sim/core/scratch.hpp"
#include "sim/springs/dynamics.hpp"

namespace kinelab::sim {

// Solves implicit Euler's equation by Newton's method, in double precision, with a sparse Cholesky
// factorisation and a line search (Gast and others, "Optimization Integrator for Large Time Steps", 2015).
// Its cost hardly depends on the stiffness, but grows steeply with the body's width.
class NewtonSolver {
 public:
  // As ImplicitSolver::solve(), which checks the arguments.
  void solve(const Dynamics& dynamics, std::span<const float> x, std::span<float> v, double h);

 private:
  struct Workspace;
  Scratch<Workspace> workspace_;
};

}  // namespace kinelab::sim
