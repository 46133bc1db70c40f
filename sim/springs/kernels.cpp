#include "sim/springs/kernels.hpp"

#include <algorithm>
#include <bit>

#include "sim/contact/solid.hpp"
#include "sim/core/require.hpp"
#include "sim/springs/checks.hpp"
#include "sim/springs/slots_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/springs/kernels.cpp"
#include <hwy/foreach_target.h>

#include "sim/springs/spring-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {
namespace {

using kernels::ForceRing;
using kernels::StateView;

HWY_INLINE Motion motion_at(const StateView& state, std::size_t particle) {
  const std::size_t i = particle - state.first;
  return {load(state.position + i, state.stride), load(state.velocity + i, state.stride)};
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
      bands_[count_] = {band.offset, size - 1, size + max_lanes, used, law_of(dynamics, band), 1 << count_};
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
    Law<float> law;
    std::int32_t bit;
  };

  HWY_INLINE Triples start_springs(const StateView& state, std::size_t particle, std::size_t turn) {
    const Motion own = motion_at(state, particle);
    const Integers bits = Load(integers, bits_ + particle);
    Triples sum = all(glm::vec3(0));
    for (int b = 0; b < count_; ++b) {
      const Band& band = bands_[b];
      const Pull pull = pull_between(own, motion_at(state, particle + band.offset), all(band.law));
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
template <class Fetch>
HWY_INLINE Triples slot_force(const Dynamics& dynamics, std::size_t particle, const Motion& own,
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
    const Pull pull = pull_between(own, fetch(&slot.neighbour[lane]), law);
    sum = plus_times(sum, pull.strength, pull.line);
  }
  return sum;
}

HWY_INLINE Triples with_outside(const Vec3Array* outside, std::size_t particle, const Triples& force) {
  return outside ? plus(force, load(&outside->flat()[particle], outside->stride())) : force;
}

// Calls use(particle, motion, force, is_free) for each vector of particles in [begin, end). The force is that
// which would give a particle of the mean mass the same acceleration.
template <class Use>
HWY_INLINE void for_each_force(const Dynamics& dynamics, const StateView state, std::size_t begin,
                               std::size_t end, ForceRing& ring, const Use& use) {
  const float* const is_free = dynamics.is_free.data();
  const Vec3Array* const outside = dynamics.outside_force;
  const auto finish = [&](std::size_t i, const Motion& motion, const Triples& force) HWY_ATTR {
    const Floats mobility = load(is_free + i);
    use(i, motion, times(mobility, with_outside(outside, i, force)), mobility > all(0));
  };
  if (!dynamics.network.band_bits.empty()) {
    BandWalk(dynamics, ring).run(state, begin, end, dynamics.network.reach, finish);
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
    finish(i, motion, slot_force(dynamics, i, motion, fetch));
  }
}

HWY_FLATTEN void accelerate(const Dynamics& dynamics, const StateView& state, std::size_t begin,
                            std::size_t end, float* result, ForceRing& ring) {
  const Floats inverse_mass = all(1 / dynamics.mass);
  const Triples gravity = all(glm::vec3(0, -dynamics.gravity, 0));
  for_each_force(dynamics, state, begin, end, ring,
                 [&](std::size_t i, const Motion&, const Triples& force, Mask is_free) HWY_ATTR {
                   store(select(is_free, plus_times(gravity, inverse_mass, force), all(glm::vec3(0))),
                         result + i, state.stride);
                 });
}

HWY_FLATTEN void substep(const Dynamics& dynamics, const StateView& from, const StateView& destination,
                         std::size_t begin, std::size_t end, float h, ForceRing& ring) {
  const StateView to = destination;  // a copy, so that the compiler knows that no store changes it
  const EulerStep step(dynamics, h);
  const auto advance = [&](std::size_t i, const Motion& motion, const Triples& force, Mask is_free) HWY_ATTR {
    const Motion next = step(motion, times(all(step.gain()), force), is_free);
    store(next.position, to.position + (i - to.first), to.stride);
    store(next.velocity, to.velocity + (i - to.first), to.stride);
  };
  for_each_force(dynamics, from, begin, end, ring, advance);
}

HWY_FLATTEN void slots_substep(const Dynamics& dynamics, const PackedParticle* from, PackedParticle* to,
                               std::size_t begin, std::size_t end, float h) {
  const EulerStep step(dynamics, h);
  const auto fetch = [&](const std::int32_t* particles) HWY_ATTR {
    return gather_motion([&](std::size_t lane) -> auto& { return from[particles[lane]]; });
  };
  for (std::size_t i = begin; i < end; i += lanes) {
    const Motion motion = gather_motion([&](std::size_t lane) -> auto& { return from[i + lane]; });
    const Triples force = with_outside(dynamics.outside_force, i, slot_force(dynamics, i, motion, fetch));
    const Floats mobility = load(&dynamics.is_free[i]);
    scatter_motion(
        step(motion, times(all(step.gain()) * mobility, force), mobility > all(0)),
        [&](std::size_t lane) -> auto& { return to[i + lane]; });
  }
}

void collide_with_ground(const Dynamics& dynamics, const Vec3Array& before, Particles& particles) {
  const Obstacles& ground = dynamics.obstacles;
  const StateView state{particles.position.flat().data(), particles.velocity.flat().data(), before.stride()};
  for (std::size_t i = 0; i < dynamics.network.particles; i += lanes) {
    const Triples start = load(&before.flat()[i], state.stride);
    Motion motion = motion_at(state, i);
    const Mask is_free = load(&dynamics.is_free[i]) > all(0);
    store(moved_over_ground(start, is_free, ground.clearance, ground.friction, minus(motion.position, start),
                            motion.velocity),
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
HWY_EXPORT(slots_substep);
HWY_EXPORT(collide_with_ground);

namespace {

void require_range(const Dynamics& dynamics, std::size_t begin, std::size_t end) {
  require_valid(dynamics);
  require(begin % max_lanes == 0 && end % max_lanes == 0 && begin <= end &&
              end <= padded_to_lanes(dynamics.network.particles),
          "[{}, {}) is not a range of whole vectors of particles", begin, end);
}

// That the view holds [begin, end), and this many more on each side.
void require_view(const kernels::StateView& view, std::size_t begin, std::size_t end, std::size_t reach) {
  require(view.position != nullptr && view.velocity != nullptr &&
              view.first <= begin - std::min(begin, reach) && end + reach <= view.first + view.stride,
          "a view does not hold all the particles that the kernel uses");
}

// A network with slots may read any particle.
void require_source(const Dynamics& dynamics, const kernels::StateView& view, std::size_t begin,
                    std::size_t end) {
  require_range(dynamics, begin, end);
  const Network& network = dynamics.network;
  if (network.band_bits.empty()) return require_view(view, 0, padded_to_lanes(network.particles), 0);
  require_view(view, begin, end, network.reach);
}

// For the free particles of [begin, end), which have just moved. motion_at(particle) gives a view that starts
// at one, and start_of(particle, position, velocity) where it came from.
template <class MotionAt, class Start>
void stop_at_solid(const Dynamics& dynamics, std::size_t begin, std::size_t end, const MotionAt& motion_at,
                   const Start& start_of) {
  for (std::size_t i = begin; dynamics.obstacles.solid && i < end; ++i) {
    if (dynamics.is_free[i] == 0) continue;
    const auto [position, velocity, stride, first] = motion_at(i);
    glm::vec3 speed(velocity[0], velocity[stride], velocity[2 * stride]);
    Move move{.to = {position[0], position[stride], position[2 * stride]}};
    move.from = start_of(i, move.to, speed);
    stop_at_solid(dynamics.obstacles, move, speed);
    for (int axis = 0; axis < 3; ++axis) {
      position[axis * stride] = move.to[axis];
      velocity[axis * stride] = speed[axis];
    }
  }
}

auto motion_in(const kernels::StateView& view) {
  return [view](std::size_t i) {
    return kernels::StateView{view.position + i - view.first, view.velocity + i - view.first, view.stride};
  };
}

}  // namespace

void kernels::accelerate(const Dynamics& dynamics, const StateView& state, std::size_t begin, std::size_t end,
                         float* acceleration, ForceRing& ring) {
  require_source(dynamics, state, begin, end);
  require(acceleration != nullptr, "there is nowhere to put the acceleration");
  HWY_DYNAMIC_DISPATCH(accelerate)(dynamics, state, begin, end, acceleration, ring);
}

void kernels::substep(const Dynamics& dynamics, const StateView& from, const StateView& to, std::size_t begin,
                      std::size_t end, float h, ForceRing& ring) {
  require_source(dynamics, from, begin, end);
  require_view(to, begin, end, 0);
  HWY_DYNAMIC_DISPATCH(substep)(dynamics, from, to, begin, end, h, ring);
  stop_at_solid(dynamics, begin, end, motion_in(to),
                [h](std::size_t, glm::vec3 at, glm::vec3 speed) { return at - h * speed; });
}

void step_slots(const Dynamics& dynamics, const PackedParticle* from, PackedParticle* to, std::size_t begin,
                std::size_t end, float h) {
  HWY_DYNAMIC_DISPATCH(slots_substep)(dynamics, from, to, begin, end, h);
}

void kernels::slots_substep(const Dynamics& dynamics, const PackedParticles& from, PackedParticles& to,
                            std::size_t begin, std::size_t end, float h) {
  require_range(dynamics, begin, end);
  require(dynamics.network.band_bits.empty(), "the network has bands, not slots");
  require(from.size() >= std::max(end, dynamics.network.particles) && to.size() >= end,
          "an array has too few particles");
  step_slots(dynamics, from.data(), to.data(), begin, end, h);
  stop_at_solid(
      dynamics, begin, end,
      [&](std::size_t i) {
        return StateView{&to[i].position.x, &to[i].velocity.x, 1};
      },
      [&](std::size_t i, glm::vec3, glm::vec3) { return glm::vec3(from[i].position); });
}

void kernels::collide(const Dynamics& dynamics, const Vec3Array& before, Particles& particles) {
  require_valid(dynamics, particles);
  require(before.stride() == particles.position.stride(), "the arrays have different strides");
  stop_at_solid(
      dynamics, 0, dynamics.network.particles,
      motion_in({particles.position.flat().data(), particles.velocity.flat().data(), before.stride()}),
      [&](std::size_t i, glm::vec3, glm::vec3) { return before[i]; });
  if (dynamics.obstacles.ground) HWY_DYNAMIC_DISPATCH(collide_with_ground)(dynamics, before, particles);
}

}  // namespace kinelab::sim
#endif
