#pragma once

#include <span>

#include "sim/fluid/field.hpp"

namespace kinelab::sim {

// The discrete Gaussian e^(−t)·Iₙ(t) for n = 0, 1, …, cut below 10⁻⁶ and normalised. It is the exact solution
// of diffusion on a grid, of variance t (Lindeberg, "Scale-Space for Discrete Signals", 1990).
std::vector<float> discrete_gaussian(double t);

enum class Beyond {
  zero,
  mirror,  // which keeps the field's sum
};

// Along both axes. The result must have the field's size.
void blur(const Field& field, std::span<const float> kernel, Beyond beyond, Field& result);

}  // namespace kinelab::sim
