#include "sim/core/thread_limit.hpp"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace kinelab::sim {

struct ThreadLimit::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

void ThreadLimit::run_limited(int threads, const std::function<void()>& work) {
  const auto allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  threads = std::min(threads, static_cast<int>(allowed));
  if (!arena_ || arena_->max_concurrency() != threads) arena_ = std::make_shared<Arena>(threads);
  arena_->execute(work);
}

}  // namespace kinelab::sim
