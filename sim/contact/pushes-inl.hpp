// A position-based push with Coulomb friction, in each lane. The guard is Highway's.
#if defined(KINELAB_PUSHES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KINELAB_PUSHES_INL
#undef KINELAB_PUSHES_INL
#else
#define KINELAB_PUSHES_INL
#endif

#include "sim/core/packed-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

// What undoes an overlap of `depth`, and as much of the sliding since the last push as Coulomb's law allows.
HWY_INLINE Triples push_for(const Triples& normal, Floats depth, const Triples& moved, Floats friction) {
  const Triples sliding = minus_times(moved, dot(moved, normal), normal);
  const Floats undone = Min(all(1), friction * depth * rough_inverse_sqrt(nonzero_square(sliding)));
  return minus_times(times(depth, normal), undone, sliding);
}

// A push changes the velocity as if it had been spread over the time since the last.
HWY_INLINE Motion pushed_by(const Motion& motion, Floats share, const Triples& push, float duration) {
  return {plus_times(motion.position, share, push),
          plus_times(motion.velocity, share * all(1 / duration), push)};
}

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
