#include "sim/fabric/kernels.hpp"

#include "sim/fabric/material.hpp"
#include "sim/springs/air.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/fabric/kernels.cpp"
#include <hwy/foreach_target.h>

#include "sim/contact/ground-inl.hpp"
#include "sim/core/packed-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {
namespace {

using namespace fabric_kernels;

HWY_INLINE Motion motion_at(const PackedParticle* particles, const std::uint32_t* indices) {
  return gather_motion([&](std::size_t i) -> auto& { return particles[indices[i]]; });
}

HWY_INLINE Triples vector_at(const glm::vec4* vectors, const std::uint32_t* indices) {
  return gather([&](std::size_t i) { return &vectors[indices[i]].x; });
}

HWY_INLINE void add_at(glm::vec4* vectors, const std::uint32_t* indices, const Triples& term) {
  scatter(plus(vector_at(vectors, indices), term), [&](std::size_t i) { return &vectors[indices[i]].x; });
}

// 1/x to 11 bits or more. That is enough for a limit, which only has to be safe.
HWY_INLINE Floats rough_inverse(Floats x) {
  const Floats root = rough_inverse_sqrt(x + all(1e-30F));
  return root * root;
}

// A thread's gradient: what each corner's position is multiplied by, to make it.
struct Gradient {
  mutable Floats a, b, c;
};

HWY_INLINE Gradient gradient_of(const float (&thread)[2][max_lanes], std::size_t lane) {
  const Floats b = load(&thread[0][lane]), c = load(&thread[1][lane]);
  return {Neg(b + c), b, c};
}

// A thread's pull, as a stress times A·h².
struct Tension {
  mutable Floats elastic;  // by Hooke's law
  mutable Floats buckled;  // the least that it can be, which is below 0
  mutable Floats gain;     // what is added to the first if all of the shear goes into wrinkles

  HWY_INLINE Floats with(Floats wrinkled) const { return Max(MulAdd(wrinkled, gain, elastic), buckled); }
};

// Shear τ squeezes one diagonal, whose stress is (σu + σv)/2 − |τ|, and that buckles as a thread does. Its
// wrinkles take up a share of the shear, and draw in both threads by half of that angle. This is the share
// that leaves the diagonal at its buckling load, and so leaves the least energy (Pipkin, "The Relaxed Energy
// Density for Isotropic Elastic Membranes", 1986). A mere cap on τ has no energy, and cloth never rests.
//
// The stress is convex in the share, with a straight piece for each choice of the threads that have buckled.
// So the answer is the least of their roots.
HWY_INLINE Floats wrinkled_share(Floats shear, const Tension& u, const Tension& v) {
  const Floats load = MulAdd(all(2), Abs(shear), all(1e-30F));
  const Floats spare_u = u.elastic - u.buckled, spare_v = v.elastic - v.buckled;
  const Floats excess_u = load - spare_u, slope_u = load + u.gain;
  const Floats with_one = Min(excess_u / slope_u, (load - spare_v) / (load + v.gain));
  return Max(Min(Min(with_one, (excess_u - spare_v) / (slope_u + v.gain)), all(1)), all(0));
}

// This is XPBD with one pass to a substep (Macklin and others, "Small Steps in Physics Simulation", 2019), on
// the strain that the velocities are about to cause. The unknowns are the velocities, because differences of
// positions would lose most of their digits.
//
// A strain is undone by the share k·A·h²·w, where w is how far a unit impulse changes it. XPBD takes s/(1 +
// s) of a share s, which makes every material a little too soft. Here it is min(s, 1), which is Hooke's law
// until the substep is too long for it.
//
// It says whether a thread that can move is overstretched.
HWY_INLINE bool pull_batch(const TriangleBatch& batch, std::size_t lane, const Stiffness& stiffness, float h,
                           PackedParticle* particles, glm::vec4* impulses) {
  const Motion a = motion_at(particles, &batch.corner[0][lane]),
               b = motion_at(particles, &batch.corner[1][lane]),
               c = motion_at(particles, &batch.corner[2][lane]);
  const Triples first = plus_times(minus(b.position, a.position), all(h), minus(b.velocity, a.velocity));
  const Triples second = plus_times(minus(c.position, a.position), all(h), minus(c.velocity, a.velocity));
  const Gradient gu = gradient_of(batch.warp, lane), gv = gradient_of(batch.weft, lane);
  const Triples u = plus_times(times(gu.b, first), gu.c, second),
                v = plus_times(times(gv.b, first), gv.c, second);

  const Floats wa = load(&batch.inverse_mass[0][lane]), wb = load(&batch.inverse_mass[1][lane]),
               wc = load(&batch.inverse_mass[2][lane]);
  const auto coupling = [&](const Gradient& p, const Gradient& q)
                            HWY_ATTR { return MulAdd(wa * p.a, q.a, MulAdd(wb * p.b, q.b, wc * p.c * q.c)); };
  const Floats w_uu = coupling(gu, gu), w_uv = coupling(gu, gv), w_vv = coupling(gv, gv);
  const Floats area = all(h * h) * load(batch.area + lane);

  // First the angle between the threads, from the start of its arcsine's series.
  const Floats square_u = nonzero_square(u), square_v = nonzero_square(v);
  const Floats over_u = inverse_sqrt(square_u), over_v = inverse_sqrt(square_v);
  const Floats over_both = over_u * over_v, sine = dot(u, v) * over_both, square_sine = sine * sine;
  const Floats angle = sine * MulAdd(square_sine, MulAdd(square_sine, all(0.12F), all(1 / 6.0F)), all(1));
  // As a triangle folds up, the two threads' terms cancel. Only half may, or the step would be too long to
  // trust.
  const Floats w_apart = MulAdd(w_uu * over_u, over_u, w_vv * over_v * over_v);
  const Floats w_shear = Max(NegMulAdd(sine + sine, w_uv * over_both, w_apart), all(0.5F) * w_apart);
  const Floats turn =
      angle * Min(all(h * h * stiffness.shear) * load(batch.sheared_area + lane), rough_inverse(w_shear));
  const Floats cosine_square = Max(all(1) - square_sine, all(1e-4F)),
               secant = rough_inverse_sqrt(cosine_square);
  const Floats side_effect = turn * w_uv * cosine_square * secant;

  // Then the two lengths, as that has left them.
  const Floats half_angle = all(0.5F) * Abs(angle);
  const auto tension = [&](Floats strain, Floats shortening, float constant, Floats w) HWY_ATTR {
    const Floats own = Min(all(constant) * area, rough_inverse(w));
    return Tension{
        own * (strain - all(stiffness.slack)),
        MulAdd(strain * strain, all(-h * h * stiffness.buckling / (crowding_strain * crowding_strain)),
               all(-h * h * stiffness.buckling)),
        own * Max(half_angle + shortening, all(0))};
  };
  const Floats shortening_u = side_effect * over_v, shortening_v = side_effect * over_u;
  const Floats strain_u = MulSub(square_u, over_u, all(1)) - shortening_u,
               strain_v = MulSub(square_v, over_v, all(1)) - shortening_v;
  const Tension of_u = tension(strain_u, shortening_u, stiffness.warp, w_uu),
                of_v = tension(strain_v, shortening_v, stiffness.weft, w_vv);
  const Floats wrinkled = wrinkled_share(turn, of_u, of_v);
  const Floats pull_u = of_u.with(wrinkled), pull_v = of_v.with(wrinkled);

  const Floats twist = all(-1 / h) * NegMulAdd(wrinkled, turn, turn) * secant, across = twist * over_both,
               along = twist * sine;
  const Triples on_u =
      plus_times(times(across, v), over_u * NegMulAdd(along, over_u, all(-1 / h) * pull_u), u);
  const Triples on_v =
      plus_times(times(across, u), over_v * NegMulAdd(along, over_v, all(-1 / h) * pull_v), v);
  const auto give = [&](int corner, const Motion& motion, Floats w, Floats by_u, Floats by_v) HWY_ATTR {
    const std::uint32_t* const indices = &batch.corner[corner][lane];
    const Triples impulse = plus_times(times(by_u, on_u), by_v, on_v);
    scatter(plus_times(motion.velocity, w, impulse),
            [&](std::size_t i) { return &particles[indices[i]].velocity.x; });
    if (HWY_UNLIKELY(impulses != nullptr)) add_at(impulses, indices, impulse);
  };
  give(0, a, wa, gu.a, gv.a);
  give(1, b, wb, gu.b, gv.b);
  give(2, c, wc, gu.c, gv.c);
  const Floats limit = all(stiffness.limit);
  return !AllFalse(floats, Or(And(strain_u > limit, w_uu > all(0)), And(strain_v > limit, w_vv > all(0))));
}

HWY_FLATTEN void pull_threads(std::span<const TriangleBatch> batches, const Stiffness& stiffness, float h,
                              PackedParticle* particles, glm::vec4* impulses,
                              std::vector<const TriangleBatch*>& overstretched) {
  const Stiffness own = stiffness;
  for (const TriangleBatch& batch : batches) {
    bool is_overstretched = false;
    for (std::size_t lane = 0; lane < batch.size; lane += lanes)
      is_overstretched |= pull_batch(batch, lane, own, h, particles, impulses);
    if (is_overstretched) overstretched.push_back(&batch);
  }
}

// The law of add_air_pressure(), with a coefficient.
HWY_FLATTEN void add_air_drag(std::span<const TriangleBatch> batches, const Air& air,
                              const PackedParticle* particles, glm::vec4* forces) {
  for (const TriangleBatch& batch : batches) {
    for (std::size_t lane = 0; lane < batch.size; lane += lanes) {
      const Motion a = motion_at(particles, &batch.corner[0][lane]),
                   b = motion_at(particles, &batch.corner[1][lane]),
                   c = motion_at(particles, &batch.corner[2][lane]);
      const Triples normal = cross(minus(b.position, a.position), minus(c.position, a.position));
      const Triples flow =
          minus_times(all(air.velocity), all(1 / 3.0F), plus(plus(a.velocity, b.velocity), c.velocity));
      // The air can at most bring a triangle to its own speed.
      const Floats resistance =
          load(batch.area + lane) * Min(all(air.coefficient * air_density / 2) * Sqrt(dot(flow, flow)),
                                        all(air.density / air.duration));
      const Triples share = times(resistance * dot(flow, normal) / (all(3) * nonzero_square(normal)), normal);
      for (const auto& corner : batch.corner) add_at(forces, corner + lane, share);
    }
  }
}

// In the next two a vector holds the x, y and z of one particle. They do too little for it to pay to
// transpose.
constexpr hn::CappedTag<float, 4> four;

HWY_FLATTEN void bend(std::span<const std::uint32_t> chosen, const Bending& bending, float stiffness,
                      const glm::vec4* positions, const glm::vec4* normals, const glm::vec4* outside_forces,
                      glm::vec4* forces) {
  for (const std::uint32_t i : chosen) {
    for (int axis = 0; axis < 4; axis += hn::MaxLanes(four)) {
      const auto at = [&](const glm::vec4& vector) HWY_ATTR { return LoadU(four, &vector.x + axis); };
      const auto own = at(positions[i]);
      auto sum = Zero(four);
      for (const SparseRows::Entry& entry : bending.by_position.row(i))
        sum = MulAdd(Set(four, entry.value), at(positions[entry.column]) - own, sum);
      if (normals != nullptr) {
        for (const SparseRows::Entry& entry : bending.by_normal.row(i))
          sum = MulAdd(Set(four, entry.value), at(normals[entry.column]), sum);
      }
      StoreU(MulAdd(Set(four, stiffness), sum, at(outside_forces[i])), four, &forces[i].x + axis);
    }
  }
}

HWY_FLATTEN void kick(std::span<const std::uint32_t> chosen, const glm::vec4* kicks,
                      PackedParticle* particles) {
  for (const std::uint32_t i : chosen) {
    float* const velocity = &particles[i].velocity.x;
    for (int axis = 0; axis < 4; axis += hn::MaxLanes(four))
      StoreU(LoadU(four, velocity + axis) + LoadU(four, &kicks[i].x + axis), four, velocity + axis);
  }
}

// Shortens a velocity that would take its particle beyond the tether's length (Kim, Chentanez and
// Müller-Fischer, "Long Range Attachments", 2012), and gives the distance that it took off.
HWY_INLINE Floats hold_within(Floats length, const Motion& anchor, float h, Motion& motion) {
  // A particle that is already too far is reeled in no faster than this, in m/s, or it would be flung.
  constexpr float reeling_speed = 0.5F;
  const Triples move = times(all(h), minus(motion.velocity, anchor.velocity));
  const Triples line = plus(minus(motion.position, anchor.position), move);
  const Floats square = nonzero_square(line), inverse = inverse_sqrt(square);
  const Floats excess = Max(
      Min(MulSub(square, inverse, length), MulAdd(dot(move, line), inverse, all(h * reeling_speed))), all(0));
  motion.velocity = minus_times(motion.velocity, excess * inverse * all(1 / h), line);
  return excess;
}

HWY_FLATTEN void move(std::span<ParticleBlock> blocks, const Flight& flight, PackedParticle* particles) {
  const auto [h, drag, obstacles, anchors, hand] = flight;
  for (ParticleBlock& block : blocks) {
    for (std::size_t lane = 0; lane < block.size; lane += lanes) {
      const std::uint32_t* const indices = block.particle + lane;
      Motion motion = motion_at(particles, indices);
      const Mask is_free = load(block.inverse_mass + lane) > all(0);
      motion.velocity = times(IfThenElse(is_free, all(1 / (1 + h * drag)), all(1)), motion.velocity);
      if (hand != nullptr)
        hold_within(load(block.to_hand + lane),
                    {all(glm::vec3(hand->position)), all(glm::vec3(hand->velocity))}, h, motion);
      if (anchors != nullptr) {
        store(hold_within(load(block.to_anchor + lane), motion_at(anchors, block.anchor + lane), h, motion),
              block.pull + lane);
      }
      const Triples step = times(all(h), motion.velocity);
      motion.position = obstacles.ground ? moved_over_ground(motion.position, is_free, obstacles.clearance,
                                                             obstacles.friction, step, motion.velocity)
                                         : plus(motion.position, step);
      scatter_motion(
          motion, [&](std::size_t i) -> auto& { return particles[indices[i]]; });
    }
  }
}

}  // namespace
}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {

HWY_EXPORT(pull_threads);
HWY_EXPORT(add_air_drag);
HWY_EXPORT(bend);
HWY_EXPORT(kick);
HWY_EXPORT(move);

void fabric_kernels::pull_threads(std::span<const TriangleBatch> batches, const Stiffness& stiffness, float h,
                                  PackedParticle* particles, glm::vec4* impulses,
                                  std::vector<const TriangleBatch*>& overstretched) {
  HWY_DYNAMIC_DISPATCH(pull_threads)(batches, stiffness, h, particles, impulses, overstretched);
}

void fabric_kernels::add_air_drag(std::span<const TriangleBatch> batches, const Air& air,
                                  const PackedParticle* particles, glm::vec4* forces) {
  HWY_DYNAMIC_DISPATCH(add_air_drag)(batches, air, particles, forces);
}

void fabric_kernels::bend(std::span<const std::uint32_t> chosen, const Bending& bending, float stiffness,
                          const glm::vec4* positions, const glm::vec4* normals,
                          const glm::vec4* outside_forces, glm::vec4* forces) {
  HWY_DYNAMIC_DISPATCH(bend)(chosen, bending, stiffness, positions, normals, outside_forces, forces);
}

void fabric_kernels::kick(std::span<const std::uint32_t> chosen, const glm::vec4* kicks,
                          PackedParticle* particles) {
  HWY_DYNAMIC_DISPATCH(kick)(chosen, kicks, particles);
}

void fabric_kernels::move(std::span<ParticleBlock> blocks, const Flight& flight, PackedParticle* particles) {
  HWY_DYNAMIC_DISPATCH(move)(blocks, flight, particles);
}

}  // namespace kinelab::sim
#endif
