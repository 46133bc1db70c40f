#include "sim/core/thread_limit.hpp"

#include <tbb/task_arena.h>

#include <algorithm>

#include "sim/core/parallel.hpp"

namespace kinelab::sim {

struct ThreadLimit::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

void ThreadLimit::run_limited(int threads, const std::function<void()>& work) {
  threads = std::min(threads, thread_count());
  if (!arena_ || arena_->max_concurrency() != threads) arena_ = std::make_shared<Arena>(threads);
  arena_->execute(work);
}

}  // namespace kinelab::sim
