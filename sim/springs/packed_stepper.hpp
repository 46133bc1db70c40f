#pragma once

#include "sim/springs/stepper.hpp"
#include "sim/springs/weave.hpp"

namespace kinelab::sim {

// Takes the substeps of `auto` for a sheet or an irregular mesh, whose particles are packed as contact wants
// them. It holds only working memory.
class PackedStepper {
 public:
  static bool suits(const Network& network) { return network.sheet || network.band_bits.empty(); }

  // Any particles after the network's must never change.
  void advance(const Dynamics& dynamics, PackedParticles& particles, float h, int substeps);

 private:
  void advance_sheet(const Dynamics& dynamics, PackedParticles& particles, float h, int substeps);

  std::vector<Weave> slabs_;
  PackedParticles next_;
};

}  // namespace kinelab::sim
