// The equation is residual(w) = v + h·a(x + h·w, w) − (1 + h·drag)·w = 0, for the new velocities w. The
// acceleration a is that of everything but drag.
#include "sim/springs/implicit_chebyshev.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>
#include <optional>
#include <utility>

#include "sim/core/parallel.hpp"
#include "sim/springs/spring_solver.hpp"
#include "sim/springs/vibration.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/springs/implicit_chebyshev.cpp"
#include <hwy/foreach_target.h>

#include "sim/springs/forces-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

// Springs do not move the centre of mass of a body that nothing holds, so its change of velocity is known.
Triples change_of_drift(const Dynamics& dynamics, const Vec3Array& velocities, float h) {
  const std::size_t count = dynamics.network.particles;
  const Vec3Array* const outside = dynamics.outside_force;
  const Triples none = all(glm::vec3(0));
  Floats masses = all(0);
  Triples forces = none;
  for (std::size_t i = 0; i < count; i += lanes) {
    const Mask exists = FirstN(floats, std::min(count - i, lanes));
    const Floats mobility = load(&dynamics.is_free[i]);
    if (!AllFalse(floats, And(exists, mobility == all(0)))) return none;
    const Floats mass = IfThenElseZero(exists, all(dynamics.mass) / mobility);
    const Triples drag = times(all(-dynamics.drag) * mass, load(&velocities.flat()[i], velocities.stride()));
    masses += mass;
    forces = plus(forces, select(exists, with_outside(outside, i, drag), none));
  }
  const glm::vec3 acceleration =
      glm::vec3(sum_of(forces.x), sum_of(forces.y), sum_of(forces.z)) / sum_of(masses);
  return all(h * (acceleration - glm::vec3(0, dynamics.gravity, 0)) / (1 + h * dynamics.drag));
}

// A guess that has the body's momentum right keeps it right, so momentum owes nothing to the tolerance.
HWY_FLATTEN void make_first_guess(const Dynamics& dynamics, ChebyshevSolver::Arrays& arrays, float h) {
  const std::size_t stride = arrays.guess.stride();
  const Triples none = all(glm::vec3(0)), change = change_of_drift(dynamics, arrays.start.velocity, h);
  for (std::size_t i = 0; i < dynamics.network.particles; i += lanes) {
    const Mask is_free = load(&dynamics.is_free[i]) > all(0);
    store(plus(load(&arrays.start.velocity.flat()[i], stride), select(is_free, change, none)),
          &arrays.guess.flat()[i], stride);
    store(none, &arrays.update.flat()[i], stride);
  }
}

// The next guess for the particles [begin, end). Its update is the rate times the residual, plus what is kept
// of the last update.
HWY_FLATTEN void descend(const Dynamics& dynamics, ChebyshevSolver::Arrays& arrays, std::size_t begin,
                         std::size_t end, float h, float rate, float kept, ForceRing& ring) {
  const auto data = [](Vec3Array& array) { return array.flat().data(); };
  const std::size_t stride = arrays.guess.stride();
  const float* const v = data(arrays.start.velocity);
  float *const next = data(arrays.next), *const updates = data(arrays.update),
               *const residuals = data(arrays.residual);
  const float gain = h / dynamics.mass, fall = h * dynamics.gravity, loss = h * dynamics.drag;
  const auto improve = [&](std::size_t i, const Motion& motion, const Triples& force, Mask is_free) HWY_ATTR {
    const Triples& w = motion.velocity;
    Triples residual = plus_times(minus_times(minus(load(v + i, stride), w), all(loss), w), all(gain), force);
    residual.y -= all(fall);
    residual = select(is_free, residual, all(glm::vec3(0)));
    const Triples update = plus_times(times(all(kept), load(updates + i, stride)), all(rate), residual);
    store(residual, residuals + i, stride);
    store(update, updates + i, stride);
    store(plus(w, update), next + i, stride);
  };
  for_each_force(dynamics, {data(arrays.start.position), data(arrays.guess), stride}, AfterCoasting{h}, begin,
                 end, ring, improve);
}

// The root of the sum of squares of a − share·b.
float norm_of_difference(const Vec3Array& a, float share, const Vec3Array& b) {
  Floats sum = all(0);
  for (std::size_t i = 0; i < a.flat().size(); i += lanes) {
    const Floats difference = NegMulAdd(all(share), load(&b.flat()[i]), load(&a.flat()[i]));
    sum = MulAdd(difference, difference, sum);
  }
  return std::sqrt(sum_of(sum));
}

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {

HWY_EXPORT(make_first_guess);
HWY_EXPORT(descend);
HWY_EXPORT(norm_of_difference);

namespace {

float distance_between(const Vec3Array& a, const Vec3Array& b) {
  return HWY_DYNAMIC_DISPATCH(norm_of_difference)(a, 1, b);
}
float norm_of(const Vec3Array& a) { return HWY_DYNAMIC_DISPATCH(norm_of_difference)(a, 0, a); }

// Between arrays that are laid out as in a Vec3Array, whatever their strides.
void copy_particles(std::size_t count, std::span<const float> from, std::span<float> to) {
  for (std::size_t axis = 0; axis < 3; ++axis)
    std::copy_n(&from[axis * (from.size() / 3)], count, &to[axis * (to.size() / 3)]);
}

// Where the eigenvalues of the residual's Jacobian lie, with its sign turned.
struct Spectrum {
  double lowest, highest;
};

// From the inertia, to the inertia with the stiffest vibration. Squeezed springs lower the eigenvalues, and
// an error above the range would grow, so there is a margin at each end.
Spectrum spectrum_of(const Dynamics& dynamics, double h) {
  const auto [stiffness, damping] = stiffest_vibration(dynamics);
  const double inertia = 1 + h * dynamics.drag, springs = h * (h * stiffness + damping - dynamics.drag);
  return {inertia - 0.1 * std::min(inertia, springs), inertia + 1.02 * springs};
}

// The acceleration that the springs would give if each pulled with k times its whole length, in a direction
// of its own: the root of the sum of squares over the particles. The rounding of forces is in proportion to
// it.
double gross_acceleration(const Dynamics& dynamics, const Vec3Array& position) {
  const Network& network = dynamics.network;
  double sum = 0;
  for (std::size_t i = 0; i < network.springs.size(); ++i) {
    const auto& [a, b, rest, kind] = network.springs[i];
    const glm::vec3 line = position[b] - position[a];
    const float scale = network.stiffness_of(i) * (dynamics.is_free[a] + dynamics.is_free[b]);
    sum += scale * scale / 2 * std::max(dot(line, line), rest * rest);
  }
  return std::sqrt(sum) * dynamics.spring / dynamics.mass;
}

}  // namespace

void ChebyshevSolver::load(const Network& network, std::span<const float> x, std::span<const float> v) {
  auto& [start, guess, next, update, residual] = arrays_;
  const std::size_t count = network.particles, stride = stride_for(network);
  for (Vec3Array* array : {&start.position, &start.velocity, &guess, &next, &update, &residual}) {
    array->resize(stride);
    // Even a spring that is masked out would pass on an old NaN from the padding.
    for (std::size_t axis = 0; axis < 3; ++axis)
      std::fill_n(&array->flat()[axis * stride + count], stride - count, 0.0F);
  }
  copy_particles(count, x, start.position.flat());
  copy_particles(count, v, start.velocity.flat());
}

bool ChebyshevSolver::solve(const Dynamics& dynamics, std::span<const float> x, std::span<float> v,
                            double h) {
  constexpr double worst_condition = 1e6;
  constexpr int most_sweeps = 200;

  const Spectrum spectrum = spectrum_of(dynamics, h);
  const auto [lowest, highest] = spectrum;
  if (!(highest <= worst_condition * lowest)) return false;
  const double middle = (highest + lowest) / 2, spread = (highest - lowest) / (highest + lowest);
  // After n iterations on a linear problem, every error is divided by at least cosh(n·decay). A smooth error
  // could hide under the rounding, so it takes as many as bring that to the tolerance before it looks.
  const double decay = std::acosh(1 / std::max(spread, 1e-6));
  const int fewest = static_cast<int>(std::ceil(std::acosh(1 / tolerance) / decay));
  const int sweep = static_cast<int>(std::ceil(1 / decay));  // iterations that divide the error by e

  const auto step = static_cast<float>(h);
  load(dynamics.network, x, v);
  HWY_DYNAMIC_DISPATCH(make_first_guess)(dynamics, arrays_, step);
  const std::size_t count = dynamics.network.particles, slab = slab_size(dynamics.network);
  rings_.resize(count / slab + 1);
  std::optional<double> gross;  // which is not always needed
  // The residual that the last bits of lengths and velocities may leave. They add up over a sweep.
  const auto rounding = [&] {
    if (!gross) gross = gross_acceleration(dynamics, arrays_.start.position);
    return std::numeric_limits<float>::epsilon() * (1 + std::sqrt(sweep)) *
           (2 * h * *gross + spectrum.highest * norm_of(arrays_.guess) / 2);
  };
  double weight = 1;  // Chebyshev's ω
  for (int taken = 0; taken <= most_sweeps * sweep; ++taken) {
    const auto rate = static_cast<float>(weight / middle), kept = static_cast<float>(weight - 1);
    parallel_chunks(padded_to_lanes(count), slab, [&](std::size_t begin, std::size_t end) {
      HWY_DYNAMIC_DISPATCH(descend)(dynamics, arrays_, begin, end, step, rate, kept, rings_[begin / slab]);
    });
    if (taken >= fewest && (taken - fewest) % sweep == 0) {
      const double excess =
          norm_of(arrays_.residual) - tolerance * distance_between(arrays_.guess, arrays_.start.velocity);
      if (!std::isfinite(excess)) return false;
      if (excess <= 0 || excess <= rounding()) {
        copy_particles(count, arrays_.guess.flat(), v);
        return true;
      }
    }
    std::swap(arrays_.guess, arrays_.next);
    weight = 1 / (1 - spread * spread * (taken == 0 ? 2 : weight) / 4);
  }
  return false;
}

}  // namespace kinelab::sim
#endif
