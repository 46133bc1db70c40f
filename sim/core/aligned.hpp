#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace kinelab::sim {

// Floats in the widest vector that a kernel uses. Arrays padded to a multiple of it need no scalar tail.
inline constexpr std::size_t max_lanes = 16;

constexpr std::size_t padded_to_lanes(std::size_t count) {
  return (count + max_lanes - 1) / max_lanes * max_lanes;
}

template <class T>
struct CacheLineAllocator {
  using value_type = T;
  static constexpr std::align_val_t alignment{64};

  CacheLineAllocator() = default;
  template <class U>
  explicit CacheLineAllocator(const CacheLineAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), alignment)); }
  void deallocate(T* data, std::size_t /*count*/) { ::operator delete(data, alignment); }
  bool operator==(const CacheLineAllocator&) const = default;
};

// An array that copies like any value and starts on a cache line.
template <class T>
using AlignedVector = std::vector<T, CacheLineAllocator<T>>;

}  // namespace kinelab::sim
