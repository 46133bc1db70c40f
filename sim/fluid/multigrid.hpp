#pragma once

#include "sim/fluid/openings.hpp"

namespace kinelab::sim {

// A grid's openings, and then those of ever coarser ones down to a single cell.
std::vector<Openings> grid_hierarchy(Openings finest);

// One symmetric V-cycle for the pressure's equation, to precondition conjugate gradients (McAdams, Sifakis
// and Teran, "A Parallel Multigrid Poisson Solver for Fluids Simulation on Large Grids", 2010). Cells are
// merged 2 × 2, which works for any size and any obstacles. It holds only working memory.
class Multigrid {
 public:
  // Finds roughly the pressure that drives this flow out of each cell. Gives the dot product of the two.
  double cycle(std::span<const Openings> grids, const Field& flow, Field& pressure);

 private:
  struct Level {
    Field smoothed;
    Field coarse_flow, coarse_pressure;
  };
  std::vector<Level> levels_;  // the coarsest first
};

}  // namespace kinelab::sim
