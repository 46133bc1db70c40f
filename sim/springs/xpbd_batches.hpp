#pragma once

#include <cstdint>

#include "sim/springs/dynamics.hpp"

// XPBD takes its constraints one after another. Those of a batch share no particle, so one vector can take
// them all at once. Each of these two arrangements is made once for a network.
namespace kinelab::sim {

// For a network with bands. Its particles are cut into max_lanes runs, and a cell holds one from each: with 9
// cells, the first has particles 0, 9, 18 and so on. The springs of one band that start in one cell then all
// end in one other cell, a fixed number of lanes along, and nothing has to be gathered.
struct LatticeBatches {
  // A cell is a vector of each of these: x, y and z of the position, the same of the velocity, and 1/mass.
  static constexpr std::size_t position = 0, velocity = 3 * max_lanes, mobility = 6 * max_lanes;
  static constexpr std::size_t cell_size = 7 * max_lanes;

  struct Batch {
    std::uint16_t sprung_lanes, band;
    std::uint32_t a, b;  // where the two ends of lane 0 are in `cells`
  };

  explicit LatticeBatches(const Network& network);
  // The inverse mass is that of a particle whose is_free is 1.
  void set_mobilities(const Dynamics& dynamics, float inverse_mass);

  std::size_t run;  // its number of particles, and so the number of cells
  AlignedVector<float> cells;
  std::vector<Batch> batches;
};

// For any other network.
struct MeshBatches {
  // An unused lane joins a spare particle, after the last, to itself, and has no strength.
  struct alignas(64) Batch {
    std::uint32_t a[max_lanes], b[max_lanes];
    float rest[max_lanes];
    float stiffness[max_lanes], damping[max_lanes];      // what the body's constants are multiplied by
    float mobility_a[max_lanes], mobility_b[max_lanes];  // 1/kg
  };

  explicit MeshBatches(const Network& network);
  void set_mobilities(const Dynamics& dynamics, float inverse_mass);

  std::vector<Batch> batches;
};

}  // namespace kinelab::sim
