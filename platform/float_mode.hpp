#pragma once

#include <cstdint>

// The processor's register that says how this thread computes with floats.
namespace kinelab::platform {

std::uint64_t float_mode();
void set_float_mode(std::uint64_t mode);

// The bits of the mode that make denormal inputs and results 0.
extern const std::uint64_t flush_denormals;

}  // namespace kinelab::platform
