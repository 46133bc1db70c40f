#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "sim/core/aligned.hpp"

namespace kinelab::sim {

// Sorts constraints into batches in which no two move the same particle, so that one vector can solve a batch
// as if it took them in turn. Each joins the first of 32 open batches that it fits, which keeps neighbours
// near in order.
//
// moved(constraint, visit) calls visit(particle) for each particle that it moves, and emit(batch) takes a
// span of up to max_lanes constraints. `marks` has a 0 for each particle, and is left so.
template <class Moved, class Emit>
class Batcher {
 public:
  Batcher(std::span<std::uint32_t> marks, Moved moved, Emit emit)
      : marks_(marks), moved_(moved), emit_(emit) {}

  void add(std::uint32_t constraint) {
    std::uint32_t taken = 0;
    moved_(constraint, [&](std::size_t particle) { taken |= marks_[particle]; });
    if (taken == ~0U) close(0);
    const int place = std::countr_one(taken) % places;
    moved_(constraint, [&](std::size_t particle) { marks_[particle] |= 1U << place; });
    open_[place][sizes_[place]++] = constraint;
    if (sizes_[place] == max_lanes) close(place);
  }

  void finish() {
    for (int place = 0; place < places; ++place) {
      if (sizes_[place] > 0) close(place);
    }
  }

 private:
  static constexpr int places = 32;  // a mark has a bit for each open batch that moves its particle

  void close(int place) {
    const std::span<const std::uint32_t> batch(open_[place].data(), sizes_[place]);
    for (const std::uint32_t constraint : batch)
      moved_(constraint, [&](std::size_t particle) { marks_[particle] &= ~(1U << place); });
    emit_(batch);
    sizes_[place] = 0;
  }

  std::span<std::uint32_t> marks_;
  Moved moved_;
  Emit emit_;
  std::array<std::array<std::uint32_t, max_lanes>, places> open_{};
  std::array<std::size_t, places> sizes_{};
};

}  // namespace kinelab::sim
