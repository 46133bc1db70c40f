#pragma once

#include <cstdint>

#include "sim/core/aligned.hpp"

namespace kinelab::sim {

// Springs that share no particle. An unused lane joins a spare particle to itself, and has no strength.
struct alignas(64) XpbdBatch {
  std::uint32_t a[max_lanes], b[max_lanes];
  float rest[max_lanes];
  float spring[max_lanes], damper[max_lanes];
  float mobility_a[max_lanes], mobility_b[max_lanes];  // 1/kg
  float impulse[max_lanes];                            // N·s: the paper's λ/h
};

}  // namespace kinelab::sim
