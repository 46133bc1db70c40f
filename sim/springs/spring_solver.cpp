#include "sim/springs/spring_solver.hpp"

#include <algorithm>
#include <limits>

#include "sim/core/parallel.hpp"
#include "sim/springs/slots_kernel.hpp"

namespace kinelab::sim {

namespace {

// There is a slab for each thread, unless one would then be too small to pay for its margins or too large for
// the second-level cache.
std::size_t rows_in_slab(const Sheet& sheet) {
  constexpr std::size_t cached_bytes = 1'000'000;
  const std::size_t fewest = std::max(64 / sheet.cells, 6 * sheet.reach());
  const std::size_t most =
      std::max(cached_bytes / ((sheet.cells + 2) * sizeof(SheetSlab::Cell)), 48 * sheet.reach());
  const std::size_t threads = std::clamp<std::size_t>(sheet.rows / fewest, 1, available_threads());
  const std::size_t slabs = (sheet.rows + most * threads - 1) / (most * threads) * threads;
  return (sheet.rows + slabs - 1) / slabs;
}

int substeps_between_exchanges(const Sheet& sheet, std::size_t slab_rows) {
  if (slab_rows == sheet.rows) return std::numeric_limits<int>::max();
  return static_cast<int>(std::clamp<std::size_t>(slab_rows / (4 * sheet.reach()), 1, 4));
}

}  // namespace

std::size_t stride_for(const Network& network) {
  // One vector more keeps x, y and z from competing for the same sets of the cache.
  return padded_to_lanes(network.particles) + network.reach + max_lanes;
}

std::size_t slab_size(const Network& network) {
  const std::size_t smallest = network.bands.empty() ? 256 : std::max<std::size_t>(1024, 4 * network.reach);
  const std::size_t slabs = std::clamp<std::size_t>(network.particles / smallest, 1, available_threads());
  return padded_to_lanes((network.particles + slabs - 1) / slabs);
}

Particles& SpringSolver::unpacked(const Network& network, std::span<const PackedParticle> particles) {
  const std::size_t stride = stride_for(network);
  if (unpacked_.position.stride() != stride) unpacked_ = {Vec3Array(stride), Vec3Array(stride)};
  unpack(particles.first(network.particles), unpacked_.position, unpacked_.velocity);
  return unpacked_;
}

void SpringSolver::advance(const Dynamics& dynamics, Scheme scheme, std::span<PackedParticle> particles,
                           float h, int substeps) {
  const Network& network = dynamics.network;
  if (scheme.kind == Scheme::Kind::xpbd) return xpbd_.advance(dynamics, particles, h, substeps);
  const bool is_automatic = scheme.kind == Scheme::Kind::automatic;
  if (is_automatic && network.sheet) return advance_sheet(dynamics, particles, h, substeps);
  if (is_automatic && network.band_bits.empty()) return advance_slots(dynamics, particles, h, substeps);
  stepper_.advance(dynamics, scheme, unpacked(network, particles), h, substeps);
  pack(unpacked_.position, unpacked_.velocity, particles.first(network.particles));
}

void SpringSolver::advance(const Dynamics& dynamics, const CustomIntegrator& integrator,
                           std::span<PackedParticle> particles, float h, int substeps) {
  stepper_.advance(dynamics, integrator, unpacked(dynamics.network, particles), h, substeps);
  pack(unpacked_.position, unpacked_.velocity, particles.first(dynamics.network.particles));
}

void SpringSolver::advance_slots(const Dynamics& dynamics, std::span<PackedParticle> particles, float h,
                                 int substeps) {
  next_.resize(particles.size());
  const std::size_t share = padded_to_lanes(
      particles.size() <= 256 ? 256 : std::max<std::size_t>(256, particles.size() / available_threads() + 1));
  PackedParticle *from = particles.data(), *to = next_.data();
  for (int i = 0; i < substeps; ++i) {
    parallel_chunks(particles.size(), share, [&](std::size_t begin, std::size_t end) {
      step_slots(dynamics, from, to, begin, end, h);
    });
    std::swap(from, to);
  }
  if (from == particles.data()) return;
  parallel_chunks(particles.size(), std::max(share, particle_chunk), [&](std::size_t begin, std::size_t end) {
    std::copy(from + begin, from + end, to + begin);
  });
}

// In one substep news travels only as far as the sheet's reach. So a thread that also computes a shrinking
// margin round its slab can take several substeps on its own, and the slabs then exchange only their edges.
void SpringSolver::advance_sheet(const Dynamics& dynamics, std::span<PackedParticle> particles, float h,
                                 int substeps) {
  const Sheet& sheet = *dynamics.network.sheet;
  const std::size_t size = rows_in_slab(sheet);
  slabs_.resize((sheet.rows + size - 1) / size);
  const int most = std::min(substeps, substeps_between_exchanges(sheet, size));
  // The row that news reaches in so many substeps.
  const auto above = [&](std::size_t row, int steps) { return row - std::min(row, steps * sheet.reach()); };
  const auto below = [&](std::size_t row, int steps) {
    return std::min(row + steps * sheet.reach(), sheet.rows);
  };
  constexpr float tether_period = 1 / 240.0F;  // s
  const int tether_interval = static_cast<int>(std::clamp(tether_period / h + 0.5F, 1.0F, 1e9F));
  std::array<glm::vec3, SheetTethers::most_anchors> places{};
  for (std::size_t i = 0; i < tethers.anchors.size(); ++i) places[i] = particles[tethers.anchors[i]].position;
  for (int left = substeps; left > 0;) {
    const int taken = left / ((left + most - 1) / most);
    parallel_chunks(sheet.rows, size, [&](std::size_t begin, std::size_t end) {
      SheetSlab* const slab = &slabs_[begin / size];
      if (left == substeps) return slab->load(dynamics, particles, above(begin, most), below(end, most));
      if (begin > 0) slab->copy(sheet, slab[-1], above(begin, taken), begin);
      if (end < sheet.rows) slab->copy(sheet, slab[1], end, below(end, taken));
    });
    parallel_chunks(sheet.rows, size, [&](std::size_t begin, std::size_t end) {
      SheetSlab& slab = slabs_[begin / size];
      for (int i = taken - 1; i >= 0; --i) {
        slab.substep(dynamics, above(begin, i), below(end, i), h);
        for (std::size_t k = 0; k < tethers.anchors.size() && (left - taken + i) % tether_interval == 0; ++k)
          slab.tether(sheet, tethers.spacing, tethers.anchors[k], places[k], above(begin, i), below(end, i));
      }
      if (taken == left) slab.store(sheet, particles, begin, end);
    });
    left -= taken;
  }
}

}  // namespace kinelab::sim
