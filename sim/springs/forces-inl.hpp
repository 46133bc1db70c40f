// The force on each particle of any network, for the kernels that then use it. The guard is Highway's.
#if defined(KINELAB_FORCES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KINELAB_FORCES_INL
#undef KINELAB_FORCES_INL
#else
#define KINELAB_FORCES_INL
#endif

#include <algorithm>
#include <bit>

#include "sim/springs/kernels.hpp"
#include "sim/springs/spring-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

using kernels::ForceRing;
using kernels::StateView;

HWY_INLINE Motion motion_at(const StateView& state, std::size_t particle) {
  const std::size_t i = particle - state.first;
  return {load(state.position + i, state.stride), load(state.velocity + i, state.stride)};
}

// When a spring's pull is taken: with its ends where they are, or after they have coasted for h seconds.
struct Now {
  HWY_INLINE Pull operator()(const Motion& first, const Motion& second, const Law<Floats>& law) const {
    return pull_between(first, second, law);
  }
};
struct AfterCoasting {
  float h;

  // Moving each end first would round the line to the last bit of a position, which is far coarser.
  HWY_INLINE Pull operator()(const Motion& first, const Motion& second, const Law<Floats>& law) const {
    const Triples opening = minus(second.velocity, first.velocity);
    return pull_along(plus_times(minus(second.position, first.position), all(h), opening), opening, law);
  }
};

// Walks a lattice once, computing each spring at its first particle and keeping the force in a ring until
// its second comes by. Forces are read back a batch later than they are stored, because an unaligned load
// of values that are still on their way to the cache would stall.
class BandWalk {
 public:
  static constexpr std::size_t batch = 128;

  BandWalk(const Dynamics& dynamics, ForceRing& ring) : bits_(dynamics.network.band_bits.data()) {
    std::size_t used = 0;
    for (const Network::Band& band : dynamics.network.bands) {
      const std::size_t size = std::bit_ceil(band.offset + batch);
      bands_[count_] = {band.offset, size - 1, size + max_lanes, used, law_of(dynamics, band), 1 << count_};
      used += 3 * bands_[count_++].stride;
    }
    ring.resize(used);
    ring_ = ring.data();
  }

  // Calls use(particle, motion, force) for each vector of particles in [begin, end).
  template <class When, class Use>
  HWY_INLINE void run(const StateView& state, When when, std::size_t begin, std::size_t end,
                      std::size_t reach, const Use& use) {
    const std::size_t start = begin - std::min(begin, reach);
    if (begin < reach) clear_before_start();
    for (std::size_t first = start; first < end; first += batch) {
      const std::size_t last = std::min(first + batch, end);
      for (std::size_t i = first; i < last; i += lanes) {
        store(start_springs(state, when, i, i - start), own_ + (i - first), batch);
      }
      repeat_ring_heads(first - start);
      for (std::size_t i = std::max(first, begin); i < last; i += lanes) {
        use(i, motion_at(state, i), end_springs(load(own_ + (i - first), batch), i - start));
      }
    }
  }

 private:
  struct Band {
    std::size_t offset, wrap, stride, place;
    Law<float> law;
    std::int32_t bit;
  };

  template <class When>
  HWY_INLINE Triples start_springs(const StateView& state, When when, std::size_t particle,
                                   std::size_t turn) {
    const Motion own = motion_at(state, particle);
    const Integers bits = Load(integers, bits_ + particle);
    Triples sum = all(glm::vec3(0));
    for (int b = 0; b < count_; ++b) {
      const Band& band = bands_[b];
      const Pull pull = when(own, motion_at(state, particle + band.offset), all(band.law));
      const Mask exists = RebindMask(floats, TestBit(bits, Set(integers, band.bit)));
      const Triples force = times(IfThenElseZero(exists, pull.strength), pull.line);
      store(force, ring_ + band.place + (turn & band.wrap), band.stride);
      sum = plus(sum, force);
    }
    return sum;
  }

  HWY_INLINE Triples end_springs(Triples sum, std::size_t turn) const {
    for (int b = 0; b < count_; ++b) {
      const Band& band = bands_[b];
      sum = minus(sum, load(ring_ + band.place + ((turn - band.offset) & band.wrap), band.stride));
    }
    return sum;
  }

  // A load that straddles a ring's end finds the ring's first values there.
  HWY_INLINE void repeat_ring_heads(std::size_t turn) {
    for (int b = 0; b < count_; ++b) {
      const Band& band = bands_[b];
      float* const head = ring_ + band.place;
      if ((turn & band.wrap) == 0) store(load(head, band.stride), head + band.wrap + 1, band.stride);
    }
  }

  // No spring ends at the first particles.
  void clear_before_start() {
    for (int b = 0; b < count_; ++b) {
      const Band& band = bands_[b];
      for (std::size_t i = (band.wrap + 1 - band.offset) / lanes * lanes; i <= band.wrap; i += lanes) {
        store(all(glm::vec3(0)), ring_ + band.place + i, band.stride);
      }
    }
  }

  HWY_ALIGN float own_[3 * batch];
  Band bands_[Network::most_bands];
  int count_ = 0;
  const std::int32_t* bits_;
  float* ring_;
};

// An irregular network computes each spring from both ends, which needs no scattered writes. Given a vector
// of indices, fetch() gives those particles' motions.
template <class When, class Fetch>
HWY_INLINE Triples slot_force(const Dynamics& dynamics, When when, std::size_t particle, const Motion& own,
                              const Fetch& fetch) {
  const Network& network = dynamics.network;
  const std::size_t run = particle / max_lanes;
  const std::size_t lane = particle % max_lanes;
  Triples sum = all(glm::vec3(0));
  for (std::size_t s = network.first_slot[run]; s < network.first_slot[run + 1]; ++s) {
    const Network::Slot& slot = network.slots[s];
    const Floats spring = all(dynamics.spring) * load(&slot.scale[lane]);
    const Law<Floats> law{spring, all(0.5F) * spring * load(&slot.rest[lane]),
                          all(dynamics.damper / 4) * load(&slot.damping[lane])};
    const Pull pull = when(own, fetch(&slot.neighbour[lane]), law);
    sum = plus_times(sum, pull.strength, pull.line);
  }
  return sum;
}

HWY_INLINE Triples with_outside(const Vec3Array* outside, std::size_t particle, const Triples& force) {
  return outside ? plus(force, load(&outside->flat()[particle], outside->stride())) : force;
}

// Calls use(particle, motion, force, is_free) for each vector of particles in [begin, end). The force is that
// which would give a particle of the mean mass the same acceleration.
template <class When, class Use>
HWY_INLINE void for_each_force(const Dynamics& dynamics, const StateView state, When when, std::size_t begin,
                               std::size_t end, ForceRing& ring, const Use& use) {
  const float* const is_free = dynamics.is_free.data();
  const Vec3Array* const outside = dynamics.outside_force;
  const auto finish = [&](std::size_t i, const Motion& motion, const Triples& force) HWY_ATTR {
    const Floats mobility = load(is_free + i);
    use(i, motion, times(mobility, with_outside(outside, i, force)), mobility > all(0));
  };
  if (!dynamics.network.band_bits.empty()) {
    BandWalk(dynamics, ring).run(state, when, begin, end, dynamics.network.reach, finish);
    return;
  }
  const auto fetch = [&](const std::int32_t* particles) HWY_ATTR {
    const auto triples = [&](const float* from) HWY_ATTR {
      const Integers index = Load(integers, particles);
      return Triples{GatherIndex(floats, from, index), GatherIndex(floats, from + state.stride, index),
                     GatherIndex(floats, from + 2 * state.stride, index)};
    };
    return Motion{triples(state.position), triples(state.velocity)};
  };
  for (std::size_t i = begin; i < end; i += lanes) {
    const Motion motion = motion_at(state, i);
    finish(i, motion, slot_force(dynamics, when, i, motion, fetch));
  }
}

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
