#pragma once

#include "sim/core/packed.hpp"
#include "sim/springs/dynamics.hpp"

namespace kinelab::sim {

// kernels::slots_substep() for a body anywhere in a larger array, with no checks and no solid.
void step_slots(const Dynamics& dynamics, const PackedParticle* from, PackedParticle* to, std::size_t begin,
                std::size_t end, float h);

}  // namespace kinelab::sim
