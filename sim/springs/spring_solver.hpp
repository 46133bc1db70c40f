#pragma once

#include "sim/springs/sheet_slab.hpp"
#include "sim/springs/stepper.hpp"
#include "sim/springs/xpbd_substeps.hpp"

namespace kinelab::sim {

// default_substeps() for a body with this stable step, in a world of so many particles.
double substeps_for(double longest_stable, std::size_t particles, Scheme scheme, double dt);

// Of every Vec3Array that goes with this network.
std::size_t stride_for(const Network& network);

// The particles in each slab that the kernels are run on. There is one for each thread, unless a slab would
// then be too small to pay for its hand-over.
std::size_t slab_size(const Network& network);

// Takes the substeps of one mass-spring body, with the kernel that suits its network. It holds only working
// memory.
class SpringSolver {
 public:
  // The particles are the network's, padded to whole vectors.
  void advance(const Dynamics& dynamics, Scheme scheme, std::span<PackedParticle> particles, float h,
               int substeps);
  void advance(const Dynamics& dynamics, const CustomIntegrator& integrator,
               std::span<PackedParticle> particles, float h, int substeps);

  // A copy of the particles, as the textbook integrators and the wind take them.
  Particles& unpacked(const Network& network, std::span<const PackedParticle> particles);

  SheetTethers tethers;  // only a sheet under the automatic scheme heeds them

 private:
  void advance_sheet(const Dynamics& dynamics, std::span<PackedParticle> particles, float h, int substeps);
  void advance_slots(const Dynamics& dynamics, std::span<PackedParticle> particles, float h, int substeps);

  std::vector<SheetSlab> slabs_;
  PackedParticles next_;
  XpbdSubsteps xpbd_;
  Stepper stepper_;
  Particles unpacked_;
};

}  // namespace kinelab::sim
