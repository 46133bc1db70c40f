#include "sim/ode/pendulum.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "sim/core/error.hpp"
#include "sim/core/interruption.hpp"
#include "sim/core/require.hpp"
#include "sim/ode/elliptic.hpp"
#include "sim/ode/swing_method.hpp"

namespace kinelab::sim {

namespace {

using Angles = std::span<const double>;
constexpr double pi = std::numbers::pi;

void check(const Pendulum& p) {
  require_finite("a pendulum's constants", p.length, p.gravity);
  require(p.length > 0, "a pendulum's length must be more than 0, not {}", p.length);
}

void check(const DoublePendulum& p) {
  for (const double length : p.length) check(Pendulum{length, p.gravity});
  require_finite("a pendulum's masses", p.mass[0], p.mass[1]);
  require(p.mass[0] > 0, "the upper mass must be more than 0, not {}", p.mass[0]);
  require_non_negative("the lower mass", p.mass[1]);
}

void angular_acceleration(const Pendulum& p, Angles theta, Angles /*omega*/, std::span<double> alpha) {
  alpha[0] = -p.gravity / p.length * std::sin(theta[0]);
}

// Lagrange's two equations, each divided by its rod's length, solved by Cramer's rule.
void angular_acceleration(const DoublePendulum& p, Angles theta, Angles omega, std::span<double> alpha) {
  const double share = p.mass[1] / (p.mass[0] + p.mass[1]);
  const double sine = std::sin(theta[0] - theta[1]);
  const double cosine = std::cos(theta[0] - theta[1]);
  const double upper = -share * p.length[1] * omega[1] * omega[1] * sine - p.gravity * std::sin(theta[0]);
  const double lower = p.length[0] * omega[0] * omega[0] * sine - p.gravity * std::sin(theta[1]);
  const double determinant = 1 - share * cosine * cosine;
  alpha[0] = (upper - share * cosine * lower) / (determinant * p.length[0]);
  alpha[1] = (lower - cosine * upper) / (determinant * p.length[1]);
}

template <class Model, std::size_t links>
struct SwingSystem {
  const Model& model;
  std::int64_t evaluations = 0;

  double drag() const { return 0; }
  void accelerate(Angles theta, Angles omega, std::span<double> alpha) {
    ++evaluations;
    angular_acceleration(model, theta, omega, alpha);
  }

  void solve_implicit(Angles theta, std::span<double> omega, double h) {
    constexpr int most_iterations = 2000;
    Swing<links> guess;
    std::copy(omega.begin(), omega.end(), guess.omega.begin());
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
      std::array<double, links> alpha{};
      for (std::size_t i = 0; i < links; ++i) guess.theta[i] = theta[i] + h * guess.omega[i];
      accelerate(guess.theta, guess.omega, alpha);
      bool has_converged = true;
      for (std::size_t i = 0; i < links; ++i) {
        const double next = omega[i] + h * alpha[i];
        has_converged &= std::abs(next - guess.omega[i]) <= 1e-12 + 1e-15 * std::abs(omega[i]);
        guess.omega[i] = next;
      }
      if (has_converged) {
        std::copy(guess.omega.begin(), guess.omega.end(), omega.begin());
        return;
      }
    }
    throw Diverged(
        fmt::format("implicit Euler's fixed-point iteration did not converge in {} rounds at a step "
                    "of {:.3g} s; lower dt or raise substeps",
                    most_iterations, h));
  }
};

template <class Model, std::size_t links>
std::int64_t take_substeps(const Model& model, const SwingMethod& method, Swing<links>& swing, double h,
                           int substeps, Integrator<double>& integrator) {
  check(model);
  SwingSystem<Model, links> system{model};
  const CustomIntegrator::Acceleration acceleration = [&](Angles x, Angles v, std::span<double> a) {
    require(x.size() == links && v.size() == links && a.size() == links, "there are {} angles", links);
    system.accelerate(x, v, a);
  };
  for (int i = 0; i < substeps; ++i) {
    if (i % 4096 == 4095) Interruption::allow();
    if (method.custom) {
      method.custom->step(acceleration, {swing.theta, swing.omega, 1}, h);
    } else {
      integrator.step(method.named, system, swing.theta, swing.omega, h);
    }
    // Beyond a billion radians a second, an angle keeps too few digits to mean anything.
    if (std::ranges::all_of(swing.omega, [](double w) { return std::abs(w) < 1e9; }) &&
        std::ranges::all_of(swing.theta, [](double angle) { return std::isfinite(angle); }))
      continue;
    throw Diverged(
        fmt::format("{} spun the pendulum up without limit at a step of {:.3g} s; lower dt, raise "
                    "substeps or choose another integrator",
                    method.name(), h));
  }
  return system.evaluations;
}

}  // namespace

void Pendulum::step(Method method, Swing<1>& swing, double h, Integrator<double>& integrator) const {
  take_substeps(*this, {method}, swing, h, 1, integrator);
}

double Pendulum::energy(const Swing<1>& swing) const {
  return std::pow(length * swing.omega[0], 2) / 2 +
         2 * gravity * length * std::pow(std::sin(swing.theta[0] / 2), 2);
}

// With k² = the energy over that of standing upright, a swing has sin(θ/2) = k·sn(rate·t, k), and a whirl
// has θ/2 = am(k·rate·t, 1/k) (Ochs, "A comprehensive analytical solution of the nonlinear pendulum", 2011).
double Pendulum::exact_theta(const Swing<1>& start, double time) const {
  check(*this);
  require_non_negative("the closed form's gravity", gravity);
  require_finite("the start and the time", start.theta[0], start.omega[0], time);
  const double omega = start.omega[0];
  if (gravity == 0) return start.theta[0] + omega * time;
  const double rate = std::sqrt(gravity / length);
  const double theta = std::remainder(start.theta[0], 2 * pi);
  const double whole_turns = start.theta[0] - theta;
  const double k = std::hypot(std::sin(theta / 2), omega / (2 * rate));
  if (k == 0 || (k == 1 && omega == 0)) return start.theta[0];

  const double forward = std::copysign(rate * time, omega);
  if (k == 1) return whole_turns + 2 * std::asin(std::tanh(std::atanh(std::sin(theta / 2)) + forward));
  if (k > 1)
    return whole_turns + 2 * jacobi_amplitude(elliptic_integral(theta / 2, 1 / k) + k * forward, 1 / k);
  const double phase = elliptic_integral(std::atan2(std::sin(theta / 2), omega / (2 * rate)), k);
  return whole_turns + 2 * std::asin(k * std::sin(jacobi_amplitude(phase + rate * time, k)));
}

void DoublePendulum::step(Method method, Swing<2>& swing, double h, Integrator<double>& integrator) const {
  take_substeps(*this, {method}, swing, h, 1, integrator);
}

double DoublePendulum::energy(const Swing<2>& swing) const {
  const double upper_speed = length[0] * swing.omega[0];
  const double lower_speed = length[1] * swing.omega[1];
  const auto rise = [&](int i) { return length[i] * (1 - std::cos(swing.theta[i])); };
  return (mass[0] + mass[1]) * (upper_speed * upper_speed / 2 + gravity * rise(0)) +
         mass[1] * (lower_speed * lower_speed / 2 + gravity * rise(1) +
                    upper_speed * lower_speed * std::cos(swing.theta[0] - swing.theta[1]));
}

std::int64_t advance_swing(const Pendulum& pendulum, const SwingMethod& method, Swing<1>& swing, double h,
                           int substeps, Integrator<double>& integrator) {
  return take_substeps(pendulum, method, swing, h, substeps, integrator);
}

std::int64_t advance_swing(const DoublePendulum& pendulum, const SwingMethod& method, Swing<2>& swing,
                           double h, int substeps, Integrator<double>& integrator) {
  return take_substeps(pendulum, method, swing, h, substeps, integrator);
}

}  // namespace kinelab::sim
