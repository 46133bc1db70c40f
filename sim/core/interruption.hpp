#pragma once

#include <functional>
#include <utility>

namespace kinelab::sim {

// While it lives, long work on this thread calls its function now and then, which may throw to stop the work.
// That is how a host such as Python answers Ctrl-C in the middle of a step.
class Interruption {
 public:
  explicit Interruption(std::function<void()> poll)
      : poll_(std::move(poll)), outer_(std::exchange(innermost, this)) {}
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption() { innermost = outer_; }

  static void allow() {
    if (innermost != nullptr) innermost->poll_();
  }

 private:
  static inline thread_local const Interruption* innermost = nullptr;

  std::function<void()> poll_;
  const Interruption* outer_;
};

}  // namespace kinelab::sim
