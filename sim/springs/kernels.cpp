#include "sim/springs/kernels.hpp"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/springs/kernels.cpp"
#include <hwy/foreach_target.h>

#include "sim/contact/obstacles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {
namespace {

using kernels::ForceRing;
using kernels::StateView;

struct Motion {
  Triples position, velocity;
};

HWY_INLINE Motion motion_at(const StateView& state, std::size_t particle) {
  const std::size_t i = particle - state.first;
  return {load(state.position + i, state.stride), load(state.velocity + i, state.stride)};
}

// A spring's force on its own end, over the vector `d` to the other.
HWY_INLINE Floats tension_over_length(const Triples& d, const Triples& relative_velocity, Floats spring,
                                      Floats spring_times_rest, Floats damper) {
  const Floats inverse_length = inverse_sqrt(nonzero_square(d));
  const Floats damping = damper * dot(d, relative_velocity);
  return MulAdd(MulSub(damping, inverse_length, spring_times_rest), inverse_length, spring);
}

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
      const float spring = dynamics.spring * band.scale;
      bands_[count_] = {band.offset,
                        size - 1,
                        size + max_lanes,
                        used,
                        spring,
                        spring * band.rest,
                        dynamics.damper * band.scale,
                        1 << count_};
      used += 3 * bands_[count_++].stride;
    }
    ring.resize(used);
    ring_ = ring.data();
  }

  // Calls use(particle, motion, force) for each vector of particles in [begin, end).
  template <class Use>
  HWY_INLINE void run(const StateView& state, std::size_t begin, std::size_t end, std::size_t reach,
                      const Use& use) {
    const std::size_t start = begin - std::min(begin, reach);
    if (begin < reach) clear_before_start();
    for (std::size_t first = start; first < end; first += batch) {
      const std::size_t last = std::min(first + batch, end);
      for (std::size_t i = first; i < last; i += lanes) {
        store(start_springs(state, i, i - start), own_ + (i - first), batch);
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
    float spring, spring_times_rest, damper;
    std::int32_t bit;
  };

  HWY_INLINE Triples start_springs(const StateView& state, std::size_t particle, std::size_t turn) {
    const Motion own = motion_at(state, particle);
    const Integers bits = Load(integers, bits_ + particle);
    Triples sum = all(glm::vec3(0));
    for (int b = 0; b < count_; ++b) {
      const Band& band = bands_[b];
      const Motion other = motion_at(state, particle + band.offset);
      const Triples d = minus(other.position, own.position);
      const Floats tension = tension_over_length(d, minus(other.velocity, own.velocity), all(band.spring),
                                                 all(band.spring_times_rest), all(band.damper));
      const Mask exists = RebindMask(floats, TestBit(bits, Set(integers, band.bit)));
      const Triples force = times(IfThenElseZero(exists, tension), d);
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

HWY_INLINE Triples gather(const float* from, std::size_t stride, Integers index) {
  return {GatherIndex(floats, from, index), GatherIndex(floats, from + stride, index),
          GatherIndex(floats, from + 2 * stride, index)};
}

// An irregular network computes each spring from both ends, which needs no scattered writes.
HWY_INLINE Triples slot_force(const Dynamics& dynamics, const StateView& state, std::size_t particle,
                              const Motion& own) {
  const Network& network = dynamics.network;
  const std::size_t run = particle / max_lanes;
  const std::size_t lane = particle % max_lanes;
  Triples sum = all(glm::vec3(0));
  for (std::size_t s = network.first_slot[run]; s < network.first_slot[run + 1]; ++s) {
    const Network::Slot& slot = network.slots[s];
    const Integers neighbour = Load(integers, &slot.neighbour[lane]);
    const Triples d = minus(gather(state.position, state.stride, neighbour), own.position);
    const Triples relative_velocity = minus(gather(state.velocity, state.stride, neighbour), own.velocity);
    const Floats spring = all(dynamics.spring);
    const Floats tension = tension_over_length(d, relative_velocity, spring, spring * load(&slot.rest[lane]),
                                               all(dynamics.damper));
    sum = plus_times(sum, tension * load(&slot.scale[lane]), d);
  }
  return sum;
}

// Calls use(particle, motion, acceleration, is_free) for each vector of particles in [begin, end).
template <class Use>
HWY_INLINE void for_each_acceleration(const Dynamics& dynamics, const StateView state, std::size_t begin,
                                      std::size_t end, ForceRing& ring, const Use& use) {
  const Floats inverse_mass = all(1 / dynamics.mass);
  const Floats gravity = all(dynamics.gravity);
  const float* const free_flags = dynamics.is_free.data();
  const float* const outside = dynamics.outside_force ? dynamics.outside_force->flat().data() : nullptr;
  const std::size_t outside_stride = outside ? dynamics.outside_force->stride() : 0;
  const auto finish = [&](std::size_t i, const Motion& motion, Triples force) HWY_ATTR {
    if (outside) force = plus(force, load(outside + i, outside_stride));
    const Floats is_free = load(free_flags + i);
    Triples acceleration = times(inverse_mass * is_free, force);
    acceleration.y = NegMulAdd(gravity, is_free, acceleration.y);
    use(i, motion, acceleration, is_free);
  };
  if (!dynamics.network.band_bits.empty()) {
    BandWalk(dynamics, ring).run(state, begin, end, dynamics.network.reach, finish);
    return;
  }
  for (std::size_t i = begin; i < end; i += lanes) {
    const Motion motion = motion_at(state, i);
    finish(i, motion, slot_force(dynamics, state, i, motion));
  }
}

HWY_FLATTEN void accelerate(const Dynamics& dynamics, const StateView& state, std::size_t begin,
                            std::size_t end, float* result, ForceRing& ring) {
  for_each_acceleration(dynamics, state, begin, end, ring,
                        [&](std::size_t i, const Motion&, const Triples& acceleration, Floats)
                            HWY_ATTR { store(acceleration, result + i, state.stride); });
}

HWY_FLATTEN void substep(const Dynamics& dynamics, const StateView& from, const StateView& destination,
                         std::size_t begin, std::size_t end, float h, ForceRing& ring) {
  // Copies, so that the compiler knows that no store changes them.
  const StateView to = destination;
  const Obstacles obstacles = dynamics.obstacles;
  const Floats minus_drag = all(-dynamics.drag);
  const auto advance = [&](std::size_t i, const Motion& motion, const Triples& acceleration,
                           Floats is_free) HWY_ATTR {
    const Triples with_drag = plus_times(acceleration, minus_drag * is_free, motion.velocity);
    Triples velocity = plus_times(motion.velocity, all(h), with_drag);
    const Triples position =
        moved_among(obstacles, motion.position, is_free > all(0), times(all(h), velocity), velocity);
    store(position, to.position + (i - to.first), to.stride);
    store(velocity, to.velocity + (i - to.first), to.stride);
  };
  for_each_acceleration(dynamics, from, begin, end, ring, advance);
}

void collide(const Dynamics& dynamics, const Vec3Array& before, Particles& particles) {
  const StateView state{particles.position.flat().data(), particles.velocity.flat().data(), before.stride()};
  for (std::size_t i = 0; i < dynamics.network.particles; i += lanes) {
    const Triples start = load(&before.flat()[i], state.stride);
    Motion motion = motion_at(state, i);
    const Mask is_free = load(&dynamics.is_free[i]) > all(0);
    store(moved_among(dynamics.obstacles, start, is_free, minus(motion.position, start), motion.velocity),
          state.position + i, state.stride);
    store(motion.velocity, state.velocity + i, state.stride);
  }
}

}  // namespace
}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {

HWY_EXPORT(accelerate);
HWY_EXPORT(substep);
HWY_EXPORT(collide);

void kernels::accelerate(const Dynamics& dynamics, const StateView& state, std::size_t begin, std::size_t end,
                         float* acceleration, ForceRing& ring) {
  HWY_DYNAMIC_DISPATCH(accelerate)(dynamics, state, begin, end, acceleration, ring);
}

void kernels::substep(const Dynamics& dynamics, const StateView& from, const StateView& to, std::size_t begin,
                      std::size_t end, float h, ForceRing& ring) {
  HWY_DYNAMIC_DISPATCH(substep)(dynamics, from, to, begin, end, h, ring);
}

void kernels::collide(const Dynamics& dynamics, const Vec3Array& before, Particles& particles) {
  HWY_DYNAMIC_DISPATCH(collide)(dynamics, before, particles);
}

}  // namespace kinelab::sim
#endif
