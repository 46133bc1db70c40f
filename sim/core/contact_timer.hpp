#pragma once

#include <chrono>

namespace kinelab::sim {

// Adds its lifetime to this thread's total of time spent on collisions, which a profiler can then take
// out of a step's time. Nothing in a simulation reads it.
class ContactTimer {
 public:
  ContactTimer() = default;
  ContactTimer(const ContactTimer&) = delete;
  ContactTimer& operator=(const ContactTimer&) = delete;
  ~ContactTimer() { total_ += std::chrono::steady_clock::now() - start_; }

  static double total_seconds() { return total_.count(); }

 private:
  static inline thread_local std::chrono::duration<double> total_{};
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace kinelab::sim
