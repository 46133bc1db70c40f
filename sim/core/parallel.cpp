#include "sim/core/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "sim/core/denormals.hpp"
#include "sim/core/require.hpp"

namespace kinelab::sim {

int available_threads() {
  const auto allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return std::min(tbb::this_task_arena::max_concurrency(), static_cast<int>(allowed));
}

void detail::parallel_chunks(std::size_t count, std::size_t chunk,
                             const std::function<void(std::size_t, std::size_t)>& body) {
  require(chunk > 0, "a chunk must hold at least one item");
  const std::size_t runs = count / chunk + (count % chunk == 0 ? 0 : 1);
  const auto run = [&](std::size_t i) {
    const FlushDenormals flush;
    body(i * chunk, i * chunk + std::min(chunk, count - i * chunk));
  };
  if (runs == 1) return run(0);
  tbb::parallel_for(std::size_t{0}, runs, run);
}

}  // namespace kinelab::sim
