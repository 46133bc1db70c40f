#include "sim/springs/network.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numbers>

#include "sim/core/require.hpp"
#include "sim/springs/checks.hpp"
#include "sim/springs/sheet.hpp"

namespace kinelab::sim {

namespace {

// False if the springs are too irregular.
bool arrange_in_bands(Network& network) {
  network.band_bits.assign(padded_to_lanes(network.particles), 0);
  for (const Spring& spring : network.springs) {
    const Network::Band wanted{spring.b - spring.a, spring.rest, network.scale_of(spring)};
    const std::size_t band = std::find_if(network.bands.begin(), network.bands.end(),
                                          [&](const auto& known) {
                                            return known.offset == wanted.offset &&
                                                   known.rest == wanted.rest && known.scale == wanted.scale;
                                          }) -
                             network.bands.begin();
    if (band == Network::most_bands) return false;
    if (band == network.bands.size()) network.bands.push_back(wanted);
    if ((network.band_bits[spring.a] >> band & 1) != 0) return false;  // a spring is there twice
    network.band_bits[spring.a] |= 1 << band;
  }
  for (const auto& band : network.bands)
    network.reach = std::max(network.reach, padded_to_lanes(band.offset));
  return true;
}

void arrange_in_slots(Network& network) {
  network.bands.clear();
  network.band_bits.clear();
  std::vector<std::size_t> degree(padded_to_lanes(network.particles));
  for (const Spring& spring : network.springs) {
    ++degree[spring.a];
    ++degree[spring.b];
  }
  network.first_slot = {0};
  for (auto run = degree.begin(); run != degree.end(); run += max_lanes) {
    network.first_slot.push_back(network.first_slot.back() + *std::max_element(run, run + max_lanes));
  }
  network.slots.assign(network.first_slot.back(), {});
  for (std::size_t i = 0; i < network.springs.size(); ++i) {
    const Spring& spring = network.springs[i];
    for (const auto& [own, other] : {std::pair(spring.a, spring.b), std::pair(spring.b, spring.a)}) {
      Network::Slot& slot = network.slots[network.first_slot[own / max_lanes] + --degree[own]];
      slot.neighbour[own % max_lanes] = static_cast<std::int32_t>(other);
      slot.rest[own % max_lanes] = spring.rest;
      slot.scale[own % max_lanes] = network.stiffness_of(i);
      slot.damping[own % max_lanes] = network.damping_of(i);
    }
  }
}

// However a spring is turned or stretched, it is no stiffer than k in any direction. So the largest
// eigenvalue of the network's graph Laplacian bounds every vibration. These two bound that in turn.

// Anderson and Morley, "Eigenvalues of the Laplacian of a graph", 1985.
double bound_by_degrees(const Network& network, float (Network::*factor_of)(std::size_t) const) {
  std::vector<double> degree(network.particles);
  for (std::size_t i = 0; i < network.springs.size(); ++i) {
    for (const std::uint32_t end : {network.springs[i].a, network.springs[i].b})
      degree[end] += std::max((network.*factor_of)(i), 0.0F) * network.mobility_of(end);
  }
  double bound = 0;
  for (const Spring& spring : network.springs) bound = std::max(bound, degree[spring.a] + degree[spring.b]);
  return bound;
}

// Endless bands would have waves as their modes, and cutting springs away only softens them.
double bound_by_waves(const Network& network) {
  const std::size_t samples = 32 * network.reach;
  double bound = 0;
  for (std::size_t i = 1; i <= samples; ++i) {
    const double wavenumber = std::numbers::pi * static_cast<double>(i) / static_cast<double>(samples);
    double stiffness = 0;
    for (const auto& band : network.bands)
      stiffness += 2 * band.scale * (1 - std::cos(wavenumber * band.offset));
    bound = std::max(bound, stiffness);
  }
  return bound;
}

std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

}  // namespace

Network::Network(const Shape& shape, KindScales kind_scales, const Variation& own_variation)
    : particles(shape.positions.size()),
      scales(kind_scales),
      variation{.mobility = own_variation.mobility},
      serial(next_serial()) {
  require_valid(shape);
  for (const float scale : scales) require_amount("the scale of a kind of spring", scale);
  const auto& [stiffness, damping, mobility] = own_variation;
  const auto fits = [](const std::vector<float>& list, std::size_t count) {
    return list.empty() || list.size() == count;
  };
  require(fits(stiffness, shape.springs.size()) && fits(damping, shape.springs.size()) &&
              fits(mobility, particles),
          "a variation must have a number for each spring or particle, or none");
  for (std::size_t i = 0; i < shape.springs.size(); ++i) {
    if (scale_of(shape.springs[i]) == 0) continue;
    springs.push_back(shape.springs[i]);
    if (!stiffness.empty()) variation.stiffness.push_back(stiffness[i]);
    if (!damping.empty()) variation.damping.push_back(damping[i]);
  }
  stiffest_mode = bound_by_degrees(*this, &Network::stiffness_of);
  if (stiffness.empty() && damping.empty() && mobility.empty() && arrange_in_bands(*this)) {
    most_damped_mode = stiffest_mode = std::min(stiffest_mode, bound_by_waves(*this));
    sheet = Sheet::of(*this);
  } else {
    most_damped_mode = bound_by_degrees(*this, &Network::damping_of);
    arrange_in_slots(*this);
  }
}

}  // namespace kinelab::sim
