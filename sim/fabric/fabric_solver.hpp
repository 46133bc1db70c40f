#pragma once

#include <optional>

#include "sim/fabric/fabric_body.hpp"
#include "sim/fabric/kernels.hpp"

namespace kinelab::sim {

// Takes the substeps of one piece of fabric. Its threads are stiff, and are solved at every substep. Bending
// and the air change slowly, so their forces are found less often and held in between.
//
// It holds only working memory.
class FabricSolver {
 public:
  // What stays the same through a round of substeps.
  struct Round {
    float h;  // s
    int substeps;
    float gravity, drag;
    glm::vec3 wind;
    Obstacles obstacles;
    const Vec3Array* outside_force;     // N, or null for none
    std::optional<std::uint32_t> held;  // by the hand; it keeps its velocity, as a fixed particle does
    bool measures_loads;
  };

  // For when the fabric, its pins or the gravity have changed.
  void forget() { slabs_.clear(); }

  // It keeps a reference to the fabric.
  void start(const Fabric& fabric, const Round& round);
  void advance(std::span<PackedParticle> particles, int substeps);

  // N: what pulled on each of the support's fixed particles, besides its weight, in the last substep of a
  // round that measures loads.
  std::vector<glm::vec3> loads(std::span<const PackedParticle> particles) const;

  // As near to the target as the hand can take a particle while the fixed ones stay.
  glm::vec3 within_reach(const Fabric& fabric, float gravity, std::span<const PackedParticle> particles,
                         std::uint32_t held, glm::vec3 target);

 private:
  struct Slab {
    std::vector<fabric_kernels::TriangleBatch> batches;
    std::vector<fabric_kernels::ParticleBlock> blocks;
    std::vector<const fabric_kernels::TriangleBatch*> overstretched, being_tightened;
  };

  void lay_out(const Fabric& fabric, float gravity, std::optional<std::uint32_t> held);
  void look_ahead(std::span<const PackedParticle> particles, bool finds_air);
  void find_kicks(std::span<const std::uint32_t> chosen);
  void tighten(Slab& slab, std::span<PackedParticle> particles, glm::vec4* impulses) const;
  void substep(std::span<PackedParticle> particles);

  const Fabric* fabric_ = nullptr;
  Round round_{};
  int done_ = 0;
  float locking_strain_ = 0;
  int bending_interval_ = 1, air_interval_ = 1;  // in substeps

  std::vector<Slab> slabs_;
  Slab seam_;                          // it has no particles of its own
  std::optional<std::uint32_t> held_;  // that those were laid out for
  std::vector<float> inverse_mass_;
  std::vector<Geodesic> to_hand_;
  AlignedVector<glm::vec4> ahead_, normals_, outside_forces_, forces_, kicks_, impulses_;
  AlignedVector<PackedParticle> anchors_;
};

}  // namespace kinelab::sim
