#pragma once

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace kinelab::sim {

// While it lives, this thread takes floats below 1e-38 as 0. Whatever decays passes through them, and x86
// processors compute with them a hundred times more slowly.
class FlushDenormals {
 public:
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
#ifdef __SSE__
  FlushDenormals() { _mm_setcsr(saved_ | flush_results | flush_inputs); }
  ~FlushDenormals() { _mm_setcsr(saved_); }

 private:
  static constexpr unsigned flush_results = 0x8000, flush_inputs = 0x40;
  unsigned saved_ = _mm_getcsr();
#else
  FlushDenormals() {}
#endif
};

}  // namespace kinelab::sim
