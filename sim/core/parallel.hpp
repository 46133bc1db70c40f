#pragma once

#include <cstddef>
#include <functional>

namespace kinelab::sim {

// Limits oneTBB's threads in the whole process; 0 is every core. WorldDef::threads limits one world alone.
void set_thread_count(int threads);
int thread_count();

// How many threads a parallel loop would have if this thread started one now.
int available_threads();

// Calls body(begin, end) for each run of `chunk` items of [0, count), on any thread and in any order.
// The runs depend only on count and chunk, never on the threads. So a sum that is kept for each run
// (at begin / chunk) and then added up in order has the same bits for any thread count.
template <class Body>
void parallel_chunks(std::size_t count, std::size_t chunk, const Body& body);

namespace detail {
void parallel_chunks(std::size_t count, std::size_t chunk,
                     const std::function<void(std::size_t, std::size_t)>& body);
}

template <class Body>
void parallel_chunks(std::size_t count, std::size_t chunk, const Body& body) {
  detail::parallel_chunks(count, chunk, std::cref(body));  // by reference, so nothing is allocated
}

}  // namespace kinelab::sim
