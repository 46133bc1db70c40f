#pragma once

#include <functional>
#include <memory>

namespace kinelab::sim {

// Runs work whose parallel loops use no more than some number of threads, whatever other threads are doing.
// It holds only working memory.
class ThreadLimit {
 public:
  // With 0 threads there is no limit.
  template <class Work>
  void run(int threads, const Work& work) {
    if (threads == 0) return work();
    run_limited(threads, std::cref(work));
  }

 private:
  struct Arena;
  void run_limited(int threads, const std::function<void()>& work);

  std::shared_ptr<Arena> arena_;  // never shared; this pointer lets the type be incomplete here
};

}  // namespace kinelab::sim
