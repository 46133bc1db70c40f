#pragma once

#include <cstddef>
#include <deque>

namespace kinelab::render {

// A list whose items, and the memory they own, are kept for reuse when it is cleared. T has clear().
template <class T>
class Pool {
 public:
  // A cleared item. The reference stays good when more are added.
  T& add() {
    if (used_ == items_.size()) items_.emplace_back();
    items_[used_].clear();
    return items_[used_++];
  }
  void clear() { used_ = 0; }

  std::size_t size() const { return used_; }
  bool empty() const { return used_ == 0; }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.begin() + static_cast<std::ptrdiff_t>(used_); }

 private:
  std::deque<T> items_;
  std::size_t used_ = 0;
};

}  // namespace kinelab::render
