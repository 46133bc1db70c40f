#pragma once

#include "sim/springs/kernels.hpp"

namespace kinelab::sim {

// Solves implicit Euler's equation with no matrix, by gradient descent with Chebyshev's acceleration (Wang
// and Yang, "Descent Methods for Elastic Body Simulation on the GPU", 2016). An iteration is one evaluation
// of the forces and needs no sum over the particles, so threads share it well. The number of iterations grows
// as the step times the highest frequency.
class ChebyshevSolver {
 public:
  // It ends when the equation's residual is this share of the step's change of velocity, or is no more than
  // the rounding of floats. Both are roots of sums of squares over the particles.
  static constexpr float tolerance = 1e-3F;

  // As ImplicitSolver::solve(), which checks the arguments. False, with v as it was, if the body is too stiff
  // for floats or the iteration does not converge.
  bool solve(const Dynamics& dynamics, std::span<const float> x, std::span<float> v, double h);

  // What the kernels share. All arrays have one stride.
  struct Arrays {
    Particles start;        // of the step
    Vec3Array guess, next;  // of the velocities at its end
    Vec3Array update;       // from the guess to the next
    Vec3Array residual;     // of the guess, in m/s
  };

 private:
  void load(const Network& network, std::span<const float> x, std::span<const float> v);

  Arrays arrays_;
  std::vector<kernels::ForceRing> rings_;  // for each slab
};

}  // namespace kinelab::sim
