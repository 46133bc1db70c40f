// One spring, or one particle's substep, in each lane. The guard is Highway's.
#if defined(KINELAB_SPRING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KINELAB_SPRING_INL
#undef KINELAB_SPRING_INL
#else
#define KINELAB_SPRING_INL
#endif

#include "sim/contact/ground-inl.hpp"
#include "sim/core/packed-inl.hpp"
#include "sim/springs/dynamics.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

// A spring's constants, divided as pull_along() wants them. Its preload is spring × rest.
template <class Number>
struct Law {
  Number spring, half_preload, quarter_damper;
};

// The forces are multiplied by `gain`.
inline Law<float> law_of(const Dynamics& dynamics, const Network::Band& band, float gain = 1) {
  const float spring = gain * dynamics.spring * band.scale;
  return {spring, spring * band.rest / 2, gain * dynamics.damper * band.scale / 4};
}

HWY_INLINE Law<Floats> all(const Law<float>& law) {
  return {all(law.spring), all(law.half_preload), all(law.quarter_damper)};
}

// The force on a spring's first end is `strength` times the line to the second.
struct Pull {
  Triples line;
  Floats strength;
};

// The strength is spring − preload/length + damper·(line·opening)/length², where `opening` is the second
// end's velocity less the first's. The Newton step of inverse_sqrt() is an operation shorter if it gives
// 2/length.
HWY_INLINE Pull pull_along(const Triples& line, const Triples& opening, const Law<Floats>& law) {
  const Floats square = nonzero_square(line);
  const Floats estimate = rough_inverse_sqrt(square);
  const Floats damping = law.quarter_damper * dot(line, opening);
  const Floats two_over_length = estimate * NegMulAdd(square * estimate, estimate, all(3));
  return {line, MulAdd(MulSub(damping, two_over_length, law.half_preload), two_over_length, law.spring)};
}

HWY_INLINE Pull pull_between(const Motion& first, const Motion& second, const Law<Floats>& law) {
  return pull_along(minus(second.position, first.position), minus(second.velocity, first.velocity), law);
}

// A semi-implicit Euler step of h seconds. It ends with the ground, the one obstacle that every particle of a
// sheet may lie on at every substep; all others are met between substeps. It holds copies, so that the
// compiler knows that no store changes them.
class EulerStep {
 public:
  EulerStep(const Dynamics& dynamics, float h)
      : h_(h),
        gain_(h / dynamics.mass),
        fall_(h * dynamics.gravity),
        loss_(h * dynamics.drag),
        clearance_(dynamics.obstacles.clearance),
        friction_(dynamics.obstacles.friction),
        has_ground_(dynamics.obstacles.ground) {}

  // The change of velocity that one newton makes.
  float gain() const { return gain_; }

  // The kick is the force times the gain.
  HWY_INLINE Motion operator()(const Motion& motion, const Triples& kick, Mask is_free) const {
    Triples change = minus_times(kick, all(loss_), motion.velocity);
    change.y -= all(fall_);
    Triples velocity = select(is_free, plus(motion.velocity, change), motion.velocity);
    if (!has_ground_) return {plus_times(motion.position, all(h_), velocity), velocity};
    const Triples position = moved_over_ground(motion.position, is_free, clearance_, friction_,
                                               times(all(h_), velocity), velocity);
    return {position, velocity};
  }

 private:
  float h_, gain_, fall_, loss_, clearance_, friction_;
  bool has_ground_;
};

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
