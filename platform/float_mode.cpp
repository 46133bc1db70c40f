#include "platform/float_mode.hpp"

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace kinelab::platform {

#if defined(__SSE__)

std::uint64_t float_mode() { return _mm_getcsr(); }
void set_float_mode(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
const std::uint64_t flush_denormals = 0x8040;  // MXCSR's FTZ and DAZ

#elif defined(__aarch64__)

std::uint64_t float_mode() {
  std::uint64_t mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void set_float_mode(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
const std::uint64_t flush_denormals = 1 << 24;  // FPCR's FZ

#else

std::uint64_t float_mode() { return 0; }
void set_float_mode(std::uint64_t /*mode*/) {}
const std::uint64_t flush_denormals = 0;

#endif

}  // namespace kinelab::platform
