#include "sim/springs/xpbd_batches.hpp"

#include <algorithm>

#include "sim/core/batcher.hpp"

namespace kinelab::sim {

namespace {

// No spring may start and end in the same cell.
std::size_t shortest_run(const Network& network) {
  std::size_t run = padded_to_lanes(network.particles) / max_lanes;
  while (std::ranges::any_of(network.bands, [&](const auto& band) { return band.offset % run == 0; })) ++run;
  return run;
}

}  // namespace

// Lanes that have no spring may reach into the next cell, so a spare one follows the last.
LatticeBatches::LatticeBatches(const Network& network)
    : run(shortest_run(network)), cells((run + 1) * cell_size) {
  // The bands go through the cells together, for the cache's sake. Each is a little ahead of the one before,
  // so that a batch does not wait for the result of the last.
  constexpr std::size_t lead = 4;
  for (std::size_t turn = 0; turn < run; ++turn) {
    for (std::size_t band = 0; band < network.bands.size(); ++band) {
      const std::size_t cell = (turn + band * lead) % run, other = cell + network.bands[band].offset;
      unsigned sprung_lanes = 0;
      for (std::size_t i = cell; i < network.particles; i += run)
        sprung_lanes |= (network.band_bits[i] >> band & 1U) << (i / run);
      if (sprung_lanes == 0) continue;
      batches.push_back({static_cast<std::uint16_t>(sprung_lanes), static_cast<std::uint16_t>(band),
                         static_cast<std::uint32_t>(cell * cell_size),
                         static_cast<std::uint32_t>(other % run * cell_size + other / run)});
    }
  }
}

void LatticeBatches::set_mobilities(const Dynamics& dynamics, float inverse_mass) {
  for (std::size_t cell = 0; cell < run; ++cell) {
    float* lane = &cells[cell * cell_size + mobility];
    for (std::size_t i = cell; i < dynamics.network.particles; i += run)
      *lane++ = dynamics.is_free[i] * inverse_mass;
  }
}

MeshBatches::MeshBatches(const Network& network) {
  const auto ends = [&](std::uint32_t spring, const auto& visit) {
    visit(network.springs[spring].a);
    visit(network.springs[spring].b);
  };
  const auto add_batch = [&](std::span<const std::uint32_t> springs) {
    Batch& batch = batches.emplace_back();
    std::ranges::fill(batch.a, network.particles);
    std::ranges::fill(batch.b, network.particles);
    for (std::size_t lane = 0; lane < springs.size(); ++lane) {
      const Spring& spring = network.springs[springs[lane]];
      batch.a[lane] = spring.a;
      batch.b[lane] = spring.b;
      batch.rest[lane] = spring.rest;
      batch.stiffness[lane] = network.stiffness_of(springs[lane]);
      batch.damping[lane] = network.damping_of(springs[lane]);
    }
  };
  std::vector<std::uint32_t> marks(network.particles);
  Batcher batcher(marks, ends, add_batch);
  for (std::uint32_t spring = 0; spring < network.springs.size(); ++spring) batcher.add(spring);
  batcher.finish();
}

void MeshBatches::set_mobilities(const Dynamics& dynamics, float inverse_mass) {
  const std::size_t count = dynamics.network.particles;
  const auto mobility = [&](std::size_t i) { return i < count ? dynamics.is_free[i] * inverse_mass : 0; };
  for (Batch& batch : batches) {
    std::ranges::transform(batch.a, batch.mobility_a, mobility);
    std::ranges::transform(batch.b, batch.mobility_b, mobility);
  }
}

}  // namespace kinelab::sim
