#pragma once

#include <cstdint>
#include <span>

#include "sim/fluid/field.hpp"

namespace kinelab::sim {

// Opaque pixels of 3 or 4 channels, linear in the temperature through #00B2FF at −1, black at 0 and #FF0000
// at 1.
void paint_temperature(const Field& temperature, std::span<std::uint8_t> pixels, int channels);

}  // namespace kinelab::sim
