// Particles against the ground, for the vector kernels. The guard is Highway's.
#if defined(KINELAB_GROUND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KINELAB_GROUND_INL
#undef KINELAB_GROUND_INL
#else
#define KINELAB_GROUND_INL
#endif

#include "sim/contact/obstacles.hpp"
#include "sim/core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

// Makes the move, as far as the ground allows, and gives the new position. What the ground takes off a move
// or a velocity, times the friction, it also takes off their level parts: that is Coulomb's law both for
// sticking and for sliding.
HWY_INLINE Triples moved_over_ground(const Triples& position, Mask is_free, float clearance, float friction,
                                     Triples move, Triples& velocity) {
  const Floats drop = all(clearance) - position.y;
  const Mask touches = And(is_free, move.y < drop);
  if (AllFalse(floats, touches)) return plus(position, move);
  const auto rub = [&](Triples& motion, Floats push) HWY_ATTR {
    const Floats square = MulAdd(motion.z, motion.z, MulAdd(motion.x, motion.x, all(1e-30F)));
    const Floats lost =
        IfThenElseZero(touches, Min(all(1), all(friction) * push * rough_inverse_sqrt(square)));
    motion.x = NegMulAdd(lost, motion.x, motion.x);
    motion.z = NegMulAdd(lost, motion.z, motion.z);
  };
  const Floats approach = IfThenElseZero(touches, Max(all(0), Neg(velocity.y)));
  rub(move, drop - move.y);
  rub(velocity, approach);
  move.y = IfThenElse(touches, drop, move.y);
  velocity.y += approach;
  return plus(position, move);
}

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
