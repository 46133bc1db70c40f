#include "sim/springs/packed_stepper.hpp"

#include <algorithm>
#include <limits>

#include "sim/core/parallel.hpp"

namespace kinelab::sim {

namespace {

// There is a slab for each thread, unless one would then be too small to pay for its margins or too large for
// the second-level cache.
std::size_t rows_in_slab(const Sheet& sheet) {
  constexpr std::size_t cached_bytes = 1'000'000;
  const std::size_t fewest = std::max(64 / sheet.cells, 6 * sheet.reach());
  const std::size_t most =
      std::max(cached_bytes / ((sheet.cells + 2) * sizeof(Weave::Cell)), 48 * sheet.reach());
  const std::size_t threads = std::clamp<std::size_t>(sheet.rows / fewest, 1, thread_count());
  const std::size_t slabs = (sheet.rows + most * threads - 1) / (most * threads) * threads;
  return (sheet.rows + slabs - 1) / slabs;
}

int substeps_between_meetings(const Sheet& sheet, std::size_t slab_rows) {
  if (slab_rows == sheet.rows) return std::numeric_limits<int>::max();
  return static_cast<int>(std::clamp<std::size_t>(slab_rows / (4 * sheet.reach()), 1, 4));
}

}  // namespace

void PackedStepper::advance(const Dynamics& dynamics, PackedParticles& particles, float h, int substeps) {
  if (dynamics.network.sheet) return advance_sheet(dynamics, particles, h, substeps);
  const std::size_t count = dynamics.network.particles;
  next_.resize(particles.size());
  std::copy(particles.data() + count, particles.data() + particles.size(), next_.data() + count);
  const std::size_t share = padded_to_lanes(std::max<std::size_t>(256, count / thread_count() + 1));
  for (int i = 0; i < substeps; ++i) {
    parallel_chunks(padded_to_lanes(count), share, [&](std::size_t begin, std::size_t end) {
      kernels::slots_substep(dynamics, particles, next_, begin, end, h);
    });
    std::swap(particles, next_);
  }
}

// In one substep news travels only as far as the sheet's reach. So a thread that also computes a shrinking
// margin round its slab can take several substeps before it meets the others, and they then trade only their
// edges.
void PackedStepper::advance_sheet(const Dynamics& dynamics, PackedParticles& particles, float h,
                                  int substeps) {
  const Sheet& sheet = *dynamics.network.sheet;
  const std::size_t size = rows_in_slab(sheet);
  slabs_.resize((sheet.rows + size - 1) / size);
  const int most = std::min(substeps, substeps_between_meetings(sheet, size));
  // The row that news reaches in so many substeps.
  const auto above = [&](std::size_t row, int steps) { return row - std::min(row, steps * sheet.reach()); };
  const auto below = [&](std::size_t row, int steps) {
    return std::min(row + steps * sheet.reach(), sheet.rows);
  };
  for (int left = substeps; left > 0;) {
    const int taken = left / ((left + most - 1) / most);
    parallel_chunks(sheet.rows, size, [&](std::size_t begin, std::size_t end) {
      Weave* const slab = &slabs_[begin / size];
      if (left == substeps) return slab->load(dynamics, particles, above(begin, most), below(end, most));
      if (begin > 0) slab->copy(sheet, slab[-1], above(begin, taken), begin);
      if (end < sheet.rows) slab->copy(sheet, slab[1], end, below(end, taken));
    });
    parallel_chunks(sheet.rows, size, [&](std::size_t begin, std::size_t end) {
      Weave& slab = slabs_[begin / size];
      for (int i = taken - 1; i >= 0; --i) slab.substep(dynamics, above(begin, i), below(end, i), h);
      if (taken == left) slab.store(sheet, particles, begin, end);
    });
    left -= taken;
  }
}

}  // namespace kinelab::sim
