#include "sim/core/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "platform/process.hpp"
#include "sim/core/denormals.hpp"
#include "sim/core/require.hpp"

namespace kinelab::sim {

namespace {

// A process that fork() has made lacks TBB's threads, and may have the locks that they held at that moment.
bool is_forked = false;
[[maybe_unused]] const bool watches_forks = (platform::after_fork([] { is_forked = true; }), true);

}  // namespace

int available_threads() {
  if (is_forked) return 1;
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
  if (runs > 1 && !is_forked) return tbb::parallel_for(std::size_t{0}, runs, run);
  for (std::size_t i = 0; i < runs; ++i) run(i);
}

}  // namespace kinelab::sim
