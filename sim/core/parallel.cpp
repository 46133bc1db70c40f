#include "sim/core/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <optional>

#include "sim/core/denormals.hpp"
#include "sim/core/require.hpp"

namespace kinelab::sim {

namespace {
constexpr auto parallelism = tbb::global_control::max_allowed_parallelism;
}

void set_thread_count(int threads) {
  constexpr int most = 65536;  // TBB sets memory aside for each
  require(threads >= 0 && threads <= most, "the number of threads must be from 0 to {}, not {}", most,
          threads);
  static std::optional<tbb::global_control> control;
  control.reset();
  if (threads > 0) control.emplace(parallelism, threads);
}

int thread_count() { return static_cast<int>(tbb::global_control::active_value(parallelism)); }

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
