#include "sim/springs/xpbd.hpp"

#include <algorithm>

#include "sim/core/batcher.hpp"
#include "sim/springs/checks.hpp"
#include "sim/springs/xpbd_batch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/springs/xpbd.cpp"
#include <hwy/foreach_target.h>

#include "sim/core/packed-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

// The unknowns are the velocities, which are the moves over h: differences of positions would lose most of
// their digits. The update is the paper's equation 26, multiplied through by the stiffness, which may be 0.
// True if the pass changed the impulses by little.
HWY_FLATTEN bool xpbd_pass(std::span<XpbdBatch> batches, PackedParticle* particles, float h) {
  constexpr float tolerance = 2e-3F;
  Floats total = all(0), changed = all(0);
  for (XpbdBatch& batch : batches) {
    for (std::size_t lane = 0; lane < max_lanes; lane += lanes) {
      const Motion a = gather_motion([&](std::size_t i) -> auto& { return particles[batch.a[lane + i]]; });
      const Motion b = gather_motion([&](std::size_t i) -> auto& { return particles[batch.b[lane + i]]; });
      const Triples opening = minus(b.velocity, a.velocity);
      const Triples line = plus_times(minus(b.position, a.position), all(h), opening);
      const Floats square = nonzero_square(line);
      const Floats inverse_length = inverse_sqrt(square);
      const Triples direction = times(inverse_length, line);
      const Floats spring = all(h) * load(batch.spring + lane), damper = all(h) * load(batch.damper + lane);
      // The springs that make a rope resist bending have a constant below 0.
      const Floats resistance = MulAdd(all(h), Abs(spring), damper);
      const Floats mobility_a = load(batch.mobility_a + lane), mobility_b = load(batch.mobility_b + lane);
      const Floats stretch = MulSub(square, inverse_length, load(batch.rest + lane));
      const Floats wanted = MulAdd(spring, stretch, damper * dot(opening, direction));
      const Floats impulse = load(batch.impulse + lane);
      const Floats change = (wanted - impulse) / MulAdd(resistance, mobility_a + mobility_b, all(1));
      store(impulse + change, batch.impulse + lane);
      scatter_motion(
          {a.position, plus_times(a.velocity, mobility_a * change, direction)}, [&](std::size_t i) -> auto& {
            return particles[batch.a[lane + i]];
          });
      scatter_motion(
          {b.position, minus_times(b.velocity, mobility_b * change, direction)}, [&](std::size_t i) -> auto& {
            return particles[batch.b[lane + i]];
          });
      total += Abs(impulse + change);
      changed += Abs(change);
    }
  }
  return sum_of(changed) <= tolerance * sum_of(total);
}

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {

HWY_EXPORT(xpbd_pass);

struct XpbdSolver::Workspace {
  PackedParticles particles;  // and a spare one
  std::vector<XpbdBatch> batches;
  std::vector<std::uint32_t> marks;

  void sort_into_batches(const Dynamics& dynamics, float inverse_mass) {
    const Network& network = dynamics.network;
    const auto ends = [&](std::uint32_t spring, const auto& visit) {
      visit(network.springs[spring].a);
      visit(network.springs[spring].b);
    };
    const auto add_batch = [&](std::span<const std::uint32_t> springs) {
      XpbdBatch& batch = batches.emplace_back();
      std::ranges::fill(batch.a, network.particles);
      std::ranges::fill(batch.b, network.particles);
      for (std::size_t lane = 0; lane < springs.size(); ++lane) {
        const Spring& spring = network.springs[springs[lane]];
        batch.a[lane] = spring.a;
        batch.b[lane] = spring.b;
        batch.rest[lane] = spring.rest;
        batch.spring[lane] = dynamics.spring * network.stiffness_of(springs[lane]);
        batch.damper[lane] = dynamics.damper * network.damping_of(springs[lane]);
        batch.mobility_a[lane] = dynamics.is_free[spring.a] * inverse_mass;
        batch.mobility_b[lane] = dynamics.is_free[spring.b] * inverse_mass;
      }
    };
    batches.clear();
    marks.resize(network.particles);
    Batcher batcher(marks, ends, add_batch);
    for (std::uint32_t spring = 0; spring < network.springs.size(); ++spring) batcher.add(spring);
    batcher.finish();
  }
};

void XpbdSolver::step(const Dynamics& dynamics, Particles& particles, float h) {
  constexpr int most_passes = 20;
  require_valid(dynamics, particles);
  require_step(h);
  const std::size_t count = dynamics.network.particles;
  Workspace& work = *workspace_;
  work.particles.resize(count + 1);
  work.particles[count] = {};
  for (std::size_t i = 0; i < count; ++i) {
    glm::vec3 acceleration(0, -dynamics.gravity, 0);
    if (dynamics.outside_force)
      acceleration += (*dynamics.outside_force)[i] * dynamics.is_free[i] / dynamics.mass;
    const float step = dynamics.is_free[i] > 0 ? h : 0;
    work.particles[i] = {{particles.position[i], 0},
                         {(particles.velocity[i] + step * acceleration) / (1 + step * dynamics.drag), 0}};
  }

  work.sort_into_batches(dynamics,
                         1 / (dynamics.mass * (1 + h * dynamics.drag)));  // drag slows what springs add too
  for (int pass = 0; pass < most_passes; ++pass) {
    if (HWY_DYNAMIC_DISPATCH(xpbd_pass)(work.batches, work.particles.data(), h)) break;
  }

  for (std::size_t i = 0; i < count; ++i) {
    const glm::vec3 velocity = work.particles[i].velocity;
    particles.velocity.set(i, velocity);
    particles.position.add(i, h * velocity);
  }
}

}  // namespace kinelab::sim
#endif
