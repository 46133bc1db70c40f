#include "sim/springs/stepper.hpp"

#include <cmath>
#include <complex>

#include "sim/core/denormals.hpp"
#include "sim/core/interruption.hpp"
#include "sim/core/parallel.hpp"
#include "sim/core/require.hpp"
#include "sim/io/text.hpp"
#include "sim/springs/checks.hpp"
#include "sim/springs/spring_solver.hpp"
#include "sim/springs/vibration.hpp"

namespace kinelab::sim {

namespace {

kernels::StateView view_of(Particles& particles) {
  return {particles.position.flat().data(), particles.velocity.flat().data(), particles.position.stride()};
}

// Between the kernels' floats, an axis at a time, and a custom integrator's doubles, a particle at a time.
void widen(const Vec3Array& from, std::span<double> to) {
  for (std::size_t i = 0; i < to.size() / 3; ++i) {
    for (std::size_t axis = 0; axis < 3; ++axis) to[3 * i + axis] = from.flat()[axis * from.stride() + i];
  }
}

void narrow(std::span<const double> from, Vec3Array& to) {
  for (std::size_t i = 0; i < from.size() / 3; ++i)
    to.set(i, glm::dvec3(from[3 * i], from[3 * i + 1], from[3 * i + 2]));
}

// Whether a Runge–Kutta method of this order, which multiplies by the start of exp's series, lets it grow.
bool grows(const Vibration& mode, int order, double h) {
  const std::complex root = std::sqrt(std::complex(mode.damping * mode.damping / 4 - mode.stiffness));
  const std::complex z = h * (-mode.damping / 2 - root);
  std::complex<double> factor = 1;
  for (int n = order; n > 0; --n) factor = 1.0 + factor * z / static_cast<double>(n);
  return std::norm(factor) > 1;
}

}  // namespace

Scheme Scheme::named(std::string_view name) {
  const auto* const method = std::find(method_names.begin(), method_names.end(), name);
  if (method != method_names.end())
    return {Kind::textbook, static_cast<Method>(method - method_names.begin())};
  if (name == "auto" || name == "xpbd") return {name == "xpbd" ? Kind::xpbd : Kind::automatic};
  std::vector<std::string> known{"auto", "xpbd"};
  known.insert(known.end(), method_names.begin(), method_names.end());
  throw InputError(fmt::format("there is no integrator {}{}", in_quotes(name), suggestion(name, known)));
}

std::string_view Scheme::name() const {
  require_index("method", static_cast<int>(method), method_names.size());
  if (kind == Kind::textbook) return method_names[static_cast<int>(method)];
  return kind == Kind::xpbd ? "xpbd" : "auto";
}

// The root of stiffness·h² + 2·damping·h = 4.
double stable_step(const Dynamics& dynamics) {
  const auto [stiffness, damping] = stiffest_vibration(dynamics);
  return 4 / (damping + std::sqrt(damping * damping + 4 * stiffness));
}

std::optional<double> stable_step(const Dynamics& dynamics, Scheme scheme) {
  if (scheme.kind == Scheme::Kind::xpbd || scheme.is(Method::implicit_euler)) return {};
  const int order = scheme.is(Method::explicit_euler) ? 1
                    : scheme.is(Method::midpoint)     ? 2
                    : scheme.is(Method::rk4)          ? 4
                                                      : 0;
  if (order == 0) return stable_step(dynamics);
  const Vibration stiffest = stiffest_vibration(dynamics);
  if (order < 4 && stiffest.damping == 0) return 0;
  double stable = 0;
  double unstable = 4 * stable_step(dynamics);
  for (int halving = 0; halving < 50; ++halving) {
    const double h = (stable + unstable) / 2;
    (grows(stiffest, order, h) ? unstable : stable) = h;
  }
  return stable;
}

double substeps_for(double longest_stable, std::size_t particles, Scheme scheme, double dt) {
  if (scheme.is(Method::implicit_euler)) return 1;
  const double stable = std::max(1.0, std::ceil(dt / (0.98 * longest_stable)));
  if (scheme.kind != Scheme::Kind::automatic) return stable;
  // In a small body the stiffest vibration is one that can be seen, and following it closely costs little.
  constexpr double affordable_particle_steps = 4e6;  // a second
  const double accurate = std::max(25 * stable, dt * 1200);
  const double affordable = dt * affordable_particle_steps / static_cast<double>(padded_to_lanes(particles));
  return std::max(stable, std::ceil(std::min(accurate, affordable)));
}

double default_substeps(const Dynamics& dynamics, Scheme scheme, double dt) {
  require_step(dt);
  return substeps_for(stable_step(dynamics), dynamics.network.particles, scheme, dt);
}

// A body as the textbook integrators see it.
struct Stepper::System {
  const Dynamics& dynamics;
  Stepper& stepper;

  float drag() const { return dynamics.drag; }
  void accelerate(std::span<float> x, std::span<float> v, std::span<float> a) const {
    const std::size_t size = slab_size(dynamics.network);
    parallel_chunks(padded_to_lanes(dynamics.network.particles), size,
                    [&](std::size_t begin, std::size_t end) {
                      kernels::accelerate(dynamics, {x.data(), v.data(), x.size() / 3}, begin, end, a.data(),
                                          stepper.rings_[begin / size]);
                    });
  }
  void solve_implicit(std::span<const float> x, std::span<float> v, float h) const {
    stepper.implicit_.solve(dynamics, x, v, h);
  }
};

bool Stepper::prepare(const Dynamics& dynamics, const Particles& particles, float h, int substeps) {
  require_valid(dynamics, particles);
  require_step(h);
  require_non_negative("substeps", substeps);
  if (dynamics.network.particles == 0) return false;
  rings_.resize(dynamics.network.particles / slab_size(dynamics.network) + 1);
  return true;
}

template <class Substep>
void Stepper::repeat(const Dynamics& dynamics, Particles& particles, int substeps, const Substep& substep) {
  const bool has_obstacles = dynamics.obstacles.ground || dynamics.obstacles.solid;
  for (int i = 0; i < substeps; ++i) {
    if (i % 64 == 63) Interruption::allow();
    if (has_obstacles) next_.position = particles.position;
    substep();
    if (has_obstacles) kernels::collide(dynamics, next_.position, particles);
  }
}

void Stepper::advance(const Dynamics& dynamics, Scheme scheme, Particles& particles, float h, int substeps) {
  if (!prepare(dynamics, particles, h, substeps)) return;
  const FlushDenormals flush;
  if (scheme.kind == Scheme::Kind::automatic) return advance_in_slabs(dynamics, particles, h, substeps);
  System system{dynamics, *this};
  repeat(dynamics, particles, substeps, [&] {
    if (scheme.kind == Scheme::Kind::xpbd) return xpbd_.step(dynamics, particles, h);
    integrator_.step(scheme.method, system, particles.position.flat(), particles.velocity.flat(), h);
  });
}

void Stepper::advance(const Dynamics& dynamics, const CustomIntegrator& integrator, Particles& particles,
                      float h, int substeps) {
  if (!prepare(dynamics, particles, h, substeps)) return;
  const std::size_t length = 3 * dynamics.network.particles;
  Particles trial = particles;
  Vec3Array result(particles.position.stride());
  const CustomIntegrator::Acceleration acceleration = [&](std::span<const double> x,
                                                          std::span<const double> v, std::span<double> a) {
    require(x.size() == length && v.size() == length && a.size() == length, "the state has {} numbers",
            length);
    narrow(x, trial.position);
    narrow(v, trial.velocity);
    System{dynamics, *this}.accelerate(trial.position.flat(), trial.velocity.flat(), result.flat());
    widen(result, a);
    for (std::size_t i = 0; i < length; ++i) a[i] -= dynamics.drag * v[i];
  };
  std::vector<double> x(length), v(length);
  repeat(dynamics, particles, substeps, [&] {
    widen(particles.position, x);
    widen(particles.velocity, v);
    integrator.step(acceleration, {x, v, 3}, h);
    narrow(x, particles.position);
    narrow(v, particles.velocity);
  });
}

void Stepper::advance_in_slabs(const Dynamics& dynamics, Particles& particles, float h, int substeps) {
  const Network& network = dynamics.network;
  const std::size_t count = padded_to_lanes(network.particles);
  const std::size_t size = slab_size(network);
  if (size == count && !network.bands.empty()) {
    for (int i = 0; i < substeps; ++i) {
      kernels::substep(dynamics, view_of(particles), view_of(particles), 0, count, h, rings_[0]);
    }
    return;
  }
  next_.position.resize(particles.position.stride());
  next_.velocity.resize(particles.position.stride());
  for (int i = 0; i < substeps; ++i) {
    parallel_chunks(count, size, [&](std::size_t begin, std::size_t end) {
      kernels::substep(dynamics, view_of(particles), view_of(next_), begin, end, h, rings_[begin / size]);
    });
    std::swap(particles, next_);
  }
}

}  // namespace kinelab::sim
