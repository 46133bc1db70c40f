// The process-wide thread count of sim/core/parallel.hpp, which is oneTBB's own setting.
#include <tbb/global_control.h>

#include <optional>

#include "sim/core/parallel.hpp"
#include "sim/core/require.hpp"

namespace kinelab::sim {

void set_thread_count(int threads) {
  constexpr int most = 65536;  // TBB sets memory aside for each
  require(threads >= 0 && threads <= most, "the number of threads must be from 0 to {}, not {}", most,
          threads);
  static std::optional<tbb::global_control> control;
  control.reset();
  if (threads > 0) control.emplace(tbb::global_control::max_allowed_parallelism, threads);
}

int thread_count() {
  return static_cast<int>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
}

}  // namespace kinelab::sim
