// Stands in for sim/core/parallel.cpp under ThreadSanitizer, which cannot see how Debian's TBB hands work
// over and so would report every loop. Here neighbouring chunks always run on different threads, with nothing
// to order them, so a race shows whatever the timing.
#include <algorithm>
#include <future>
#include <vector>

#include "sim/core/denormals.hpp"
#include "sim/core/parallel.hpp"

namespace kinelab::sim {

int available_threads() { return 4; }

void detail::parallel_chunks(std::size_t count, std::size_t chunk,
                             const std::function<void(std::size_t, std::size_t)>& body) {
  const std::size_t round = chunk * available_threads();
  const auto work = [&](std::size_t first) {
    const FlushDenormals flush;
    for (std::size_t begin = first; begin < count; begin += round)
      body(begin, std::min(count, begin + chunk));
  };
  std::vector<std::future<void>> others;
  for (std::size_t first = chunk; first < std::min(count, round); first += chunk)
    others.push_back(std::async(std::launch::async, work, first));
  work(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace kinelab::sim
