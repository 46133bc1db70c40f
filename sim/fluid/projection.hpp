#pragma once

#include "sim/fluid/multigrid.hpp"

namespace kinelab::sim {

// Sums over a grid.
struct FlowMeasures {
  double squared_divergence = 0;
  double kinetic_energy = 0;  // half the sum of the faces' squared speeds
};

FlowMeasures measure_flow(const Velocity& velocity);

// Carries a pressure on as it last changed, as a first guess for the next.
// `earlier` is the pressure of the step before, and becomes that of this one.
void extrapolate(Field& pressure, Field& earlier);

// Takes the divergence out of a velocity by subtracting a pressure's gradient, found by conjugate gradients
// with a multigrid preconditioner. It holds only working memory.
class Projection {
 public:
  // The RMS divergence that may be left, as a share of what there was.
  static constexpr double tolerance = 9e-4;

  struct Result {
    FlowMeasures before, after;
    int iterations = 0;
  };

  // The velocity must be 0 on closed faces. `pressure` is a first guess, and then the answer. A velocity of
  // which nothing but rounding would be left becomes exactly 0.
  Result project(std::span<const Openings> grids, Velocity& velocity, Field& pressure);

 private:
  int solve(std::span<const Openings> grids, Field& pressure, double wanted);

  Multigrid multigrid_;
  Field residual_, estimate_, direction_, next_direction_, refinement_;
};

}  // namespace kinelab::sim
