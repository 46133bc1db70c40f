#pragma once

#include <memory>

#include "sim/fabric/bending.hpp"
#include "sim/fabric/geodesics.hpp"

namespace kinelab::sim {

// What follows from the particles that are fixed.
struct FabricSupport {
  FabricSupport(const FabricMesh& mesh, std::vector<std::uint32_t> fixed_particles);

  std::vector<std::uint32_t> fixed;  // in rising order
  Bending bending;
  std::vector<Geodesic> to_fixed;  // empty if none is
};

// A piece of fabric, apart from where its particles are.
struct Fabric {
  // Makes the support again, unless it is for these already.
  void fix(std::vector<std::uint32_t> particles);

  // The longest substep, in seconds, that keeps the threads stiff. `load` is in newtons: what it may have to
  // carry besides its own weight.
  double thread_substep(double gravity, double load) const;
  // The same for so many newtons on one particle.
  double substep_for_point_load(double force) const;
  // The longest in which a typical thread has all its stiffness.
  double exact_substep() const;
  // The longest time, in seconds, for which the force of bending can be held. It may be infinite.
  double bending_period() const;
  // N/m: the most that a typical thread can have, in substeps of h seconds.
  double stiffness_cap(double h) const { return material.density / (mesh->fineness * h * h); }
  // The strain at which tethers become taut. It may be infinite.
  float tether_strain(float gravity) const;
  // m; with more, neighbouring triangles would touch when it bends.
  float most_thickness() const { return 0.6F / static_cast<float>(std::sqrt(2 * mesh->fineness)); }

  struct Stress {
    double energy = 0;  // J
    double mean_strain = 0,
           max_strain = 0;  // of the threads; one counts by its triangle's area, and 0 if slack
  };
  // As of substeps of h seconds.
  Stress stress(std::span<const PackedParticle> particles, double h) const;

  FabricMaterial material;
  FabricMaterial wanted;       // that it is on its way to
  bool pins_can_part = false;  // as they do on a skin
  std::shared_ptr<const FabricMesh> mesh;
  std::shared_ptr<const FabricSupport> support;
};

}  // namespace kinelab::sim
