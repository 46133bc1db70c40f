#pragma once

#include <cstdint>

namespace kinelab::sim {

// While it lives, this thread takes floats below 1e-38 as 0. Whatever decays passes through them, and x86
// processors compute with them a hundred times more slowly.
class FlushDenormals {
 public:
  FlushDenormals();
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals();

 private:
  std::uint64_t saved_;
};

}  // namespace kinelab::sim
