#include "sim/springs/kernels.hpp"

#include <algorithm>

#include "sim/contact/solid.hpp"
#include "sim/core/require.hpp"
#include "sim/springs/checks.hpp"
#include "sim/springs/slots_kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/springs/kernels.cpp"
#include <hwy/foreach_target.h>

#include "sim/springs/forces-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {
namespace {

HWY_FLATTEN void accelerate(const Dynamics& dynamics, const StateView& state, std::size_t begin,
                            std::size_t end, float* result, ForceRing& ring) {
  const Floats inverse_mass = all(1 / dynamics.mass);
  const Triples gravity = all(glm::vec3(0, -dynamics.gravity, 0));
  for_each_force(dynamics, state, Now(), begin, end, ring,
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
  for_each_force(dynamics, from, Now(), begin, end, ring, advance);
}

HWY_FLATTEN void slots_substep(const Dynamics& dynamics, const PackedParticle* from, PackedParticle* to,
                               std::size_t begin, std::size_t end, float h) {
  const EulerStep step(dynamics, h);
  const auto fetch = [&](const std::int32_t* particles) HWY_ATTR {
    return gather_motion([&](std::size_t lane) -> auto& { return from[particles[lane]]; });
  };
  for (std::size_t i = begin; i < end; i += lanes) {
    const Motion motion = gather_motion([&](std::size_t lane) -> auto& { return from[i + lane]; });
    const Triples force =
        with_outside(dynamics.outside_force, i, slot_force(dynamics, Now(), i, motion, fetch));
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
