#pragma once

#include "sim/core/packed.hpp"
#include "sim/springs/dynamics.hpp"

// The vector kernels of the mass-spring solver. Each works on the particles [begin, end), where both are
// multiples of max_lanes. A particle's result does not depend on the range that it was computed in, which
// is why any number of threads gives the same bits. Each throws InputError if an array is too short.
namespace kinelab::sim::kernels {

// Positions and velocities from particle `first` on, laid out as in a Vec3Array.
struct StateView {
  float* position;
  float* velocity;
  std::size_t stride;
  std::size_t first = 0;
};

// Holds each band's forces from the particle that starts a spring until the one that ends it.
using ForceRing = AlignedVector<float>;

// The acceleration from everything but drag. It reads the network's reach beyond both ends of the range.
void accelerate(const Dynamics& dynamics, const StateView& state, std::size_t begin, std::size_t end,
                float* acceleration, ForceRing& ring);

// The same forces, a semi-implicit Euler step of h seconds and the obstacles, all in one pass. If the network
// has bands and nothing before `begin` is needed again, `to` may be `from`.
void substep(const Dynamics& dynamics, const StateView& from, const StateView& to, std::size_t begin,
             std::size_t end, float h, ForceRing& ring);

// The same for a network that has slots. Both arrays have room for whole vectors.
void slots_substep(const Dynamics& dynamics, const PackedParticles& from, PackedParticles& to,
                   std::size_t begin, std::size_t end, float h);

// Cuts short, at the obstacles, the moves that another integrator has made from `before`.
void collide(const Dynamics& dynamics, const Vec3Array& before, Particles& particles);

}  // namespace kinelab::sim::kernels
