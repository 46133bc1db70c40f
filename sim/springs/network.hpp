#pragma once

#include <array>
#include <memory>

#include "sim/core/aligned.hpp"
#include "sim/springs/shape.hpp"

namespace kinelab::sim {

struct Sheet;

// What each kind of spring's constants are multiplied by; 0 removes the kind.
using KindScales = std::array<float, 3>;

// For a body whose springs or particles are not all alike. A list that is empty is all 1.
struct Variation {
  std::vector<float> stiffness, damping;  // what each spring's two constants are multiplied by
  std::vector<float> mobility;            // the mean mass over each particle's own
};

// A shape's springs, arranged for the vector kernels. It never changes, so copies of a body share it.
struct Network {
  // These throw InputError if a spring or a scale makes no sense.
  Network(const Shape& shape, KindScales kind_scales) : Network(shape, kind_scales, {}) {}
  Network(const Shape& shape, KindScales kind_scales, const Variation& own_variation);

  float scale_of(const Spring& spring) const { return scales[static_cast<int>(spring.kind)]; }
  // What the body's two constants are multiplied by for springs[i].
  float stiffness_of(std::size_t i) const {
    return scale_of(springs[i]) * (variation.stiffness.empty() ? 1 : variation.stiffness[i]);
  }
  float damping_of(std::size_t i) const {
    return scale_of(springs[i]) * (variation.damping.empty() ? 1 : variation.damping[i]);
  }
  float mobility_of(std::size_t particle) const {
    return variation.mobility.empty() ? 1 : variation.mobility[particle];
  }

  std::size_t particles;
  KindScales scales;
  std::vector<Spring> springs;  // those that are not removed
  Variation variation;
  // Only its copies have the same one, so a solver can tell whether what it prepared still fits.
  std::uint64_t serial;

  // No vibration, in any pose, is stiffer than this many springs on one particle.
  double stiffest_mode = 0;
  double most_damped_mode = 0;  // likewise, for the dampers

  // In a lattice the springs fall into a few bands, each of which joins particles i and i + offset. A
  // kernel then loads neighbours directly and computes each spring once.
  struct Band {
    std::uint32_t offset;
    float rest, scale;
  };
  static constexpr std::size_t most_bands = 16;
  std::vector<Band> bands;
  AlignedVector<std::int32_t> band_bits;  // bit b says that the particle starts a spring of band b
  std::size_t reach = 0;                  // the largest offset, padded to whole vectors
  std::shared_ptr<const Sheet> sheet;     // a faster arrangement of the same bands, if they are a sheet's

  // Any other shape, and any with a variation, has no bands. Each run of max_lanes particles has slots, which
  // name one neighbour for each; a particle with fewer neighbours than its run has slots of scale 0.
  struct alignas(64) Slot {
    std::array<std::int32_t, max_lanes> neighbour;
    std::array<float, max_lanes> rest, scale, damping;
  };
  std::vector<Slot> slots;
  std::vector<std::size_t> first_slot;  // for each run, and one more
};

}  // namespace kinelab::sim
