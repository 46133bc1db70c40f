#pragma once

#include <optional>

#include "sim/core/packed.hpp"
#include "sim/springs/xpbd_batches.hpp"

namespace kinelab::sim {

// XPBD, as xpbd.hpp describes it, on the particles of a World. It holds only working memory.
class XpbdSubsteps {
 public:
  // Each substep ends with the ground. It checks nothing, and knows no solid.
  void advance(const Dynamics& dynamics, std::span<PackedParticle> particles, float h, int substeps);

 private:
  void arrange(const Network& network);

  std::uint64_t serial_ = 0;  // of the network that one of the next two was made for
  std::optional<LatticeBatches> lattice_;
  std::optional<MeshBatches> mesh_;
  AlignedVector<float> impulses_;  // for each lane of each batch
  PackedParticles particles_;      // with spare ones, for the lanes that have no other
};

}  // namespace kinelab::sim
