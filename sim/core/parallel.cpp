#include "sim/core/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <optional>

#include "sim/core/denormals.hpp"

namespace kinelab::sim {

namespace {
constexpr auto parallelism = tbb::global_control::max_allowed_parallelism;
}

void set_thread_count(int threads) {
  static std::optional<tbb::global_control> control;
  control.reset();
  if (threads > 0) control.emplace(parallelism, threads);
}

int thread_count() { return static_cast<int>(tbb::global_control::active_value(parallelism)); }

void detail::parallel_chunks(std::size_t count, std::size_t chunk,
                             const std::function<void(std::size_t, std::size_t)>& body) {
  const std::size_t runs = (count + chunk - 1) / chunk;
  const auto run = [&](std::size_t i) {
    const FlushDenormals flush;
    body(i * chunk, std::min(count, (i + 1) * chunk));
  };
  if (runs == 1) return run(0);
  tbb::parallel_for(std::size_t{0}, runs, run);
}

}  // namespace kinelab::sim
