// Particles against obstacles, for the vector kernels. The guard is Highway's.
#if defined(KINELAB_OBSTACLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KINELAB_OBSTACLES_INL
#undef KINELAB_OBSTACLES_INL
#else
#define KINELAB_OBSTACLES_INL
#endif

#include "sim/contact/obstacles.hpp"
#include "sim/core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

// Adds `push` along the normal to a move or a velocity, and takes up to friction × push off its part along
// the surface. That is Coulomb's law both for sticking and for sliding.
HWY_INLINE Triples pushed(const Triples& motion, const Triples& normal, Floats push, float friction) {
  const Floats outward = dot(motion, normal);
  const Triples sliding = plus_times(motion, Neg(outward), normal);
  const Floats kept =
      Max(all(0), NegMulAdd(all(friction) * push, inverse_sqrt(nonzero_square(sliding)), all(1)));
  return plus_times(times(kept, sliding), outward + push, normal);
}

// For particles that are `gap` from a surface and about to make `move`.
HWY_INLINE void stop_at_surface(Floats gap, const Triples& normal, Mask is_free, float friction, bool revert,
                                Triples& move, Triples& velocity) {
  const Floats depth = Neg(gap + dot(move, normal));
  const Mask touches = And(is_free, depth > all(0));
  if (AllFalse(floats, touches)) return;
  const Floats approach = Max(all(0), Neg(dot(velocity, normal)));
  const Triples nothing = all(glm::vec3(0));
  move = select(touches, revert ? nothing : pushed(move, normal, depth, friction), move);
  velocity = select(touches, revert ? nothing : pushed(velocity, normal, approach, friction), velocity);
}

struct Clearance {
  Floats gap;
  Triples normal;
};

HWY_INLINE Clearance clearance_of(const RoundedBox& box, const Triples& position) {
  const auto beyond = [](Floats at, float half) { return at - clamp(at, -half, half); };
  const Triples local = minus(position, all(box.center));
  // A particle deep inside has no nearest way out; the small addition sends it up.
  const Triples outside{beyond(local.x, box.half_size.x), beyond(local.y, box.half_size.y) + all(1e-12F),
                        beyond(local.z, box.half_size.z)};
  const Floats square = nonzero_square(outside);
  const Floats inverse_distance = inverse_sqrt(square);
  const Floats gap = MulSub(square, inverse_distance, all(box.radius));
  // A gap as small as the rounding of a position would make a resting particle lose its grip now and then.
  return {IfThenZeroElse(Abs(gap) < all(2e-6F), gap), times(inverse_distance, outside)};
}

// The same as stop_at_surface() for the plane y = 0, in half the operations.
HWY_INLINE void stop_at_ground(Floats height, Mask is_free, float friction, Triples& move,
                               Triples& velocity) {
  const Floats depth = Neg(height + move.y);
  const Mask touches = And(is_free, move.y < Neg(height));
  if (AllFalse(floats, touches)) return;
  const auto rub = [&](Triples& motion, Floats push) HWY_ATTR {
    const Floats square = MulAdd(motion.z, motion.z, MulAdd(motion.x, motion.x, all(1e-30F)));
    const Floats lost =
        IfThenElseZero(touches, Min(all(1), all(friction) * push * rough_inverse_sqrt(square)));
    motion.x = NegMulAdd(lost, motion.x, motion.x);
    motion.z = NegMulAdd(lost, motion.z, motion.z);
  };
  const Floats approach = IfThenElseZero(touches, Max(all(0), Neg(velocity.y)));
  rub(move, depth);
  rub(velocity, approach);
  move.y = IfThenElse(touches, Neg(height), move.y);
  velocity.y += approach;
}

// Makes the move, as far as the obstacles allow, and gives the new position.
HWY_INLINE Triples moved_among(const Obstacles& obstacles, const Triples& position, Mask is_free,
                               Triples move, Triples& velocity) {
  if (obstacles.solid) {
    const Clearance clearance = clearance_of(*obstacles.solid, position);
    stop_at_surface(clearance.gap, clearance.normal, is_free, obstacles.friction, obstacles.revert, move,
                    velocity);
  }
  if (obstacles.ground) stop_at_ground(position.y, is_free, obstacles.friction, move, velocity);
  return plus(position, move);
}

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
