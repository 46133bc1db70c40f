#include "sim/ode/pendulum.hpp"

#include <numbers>

#include "sim/ode/elliptic.hpp"
#include "tests/support/checks.hpp"

namespace kinelab::sim {
namespace {

using namespace test;

const Pendulum pendulum;

template <class Kind, std::size_t links>
Swing<links> swung(const Kind& kind, Method method, Swing<links> swing, double seconds, int steps) {
  Integrator<double> integrator;
  for (int i = 0; i < steps; ++i) kind.step(method, swing, seconds / steps, integrator);
  return swing;
}

TEST(EllipticIntegral, HasItsKnownValuesAndItsInverse) {
  // K(1/√2) is Γ(1/4)² / (4√π).
  EXPECT_NEAR(elliptic_integral(std::numbers::pi / 2, std::sqrt(0.5)),
              std::pow(std::tgamma(0.25), 2) / (4 * std::sqrt(std::numbers::pi)), 1e-14);
  for (const double k : {0.0, 0.3, 0.999}) {
    for (const double angle : {-3.0, -0.2, 1.5, 2.0, 7.0})
      EXPECT_NEAR(jacobi_amplitude(elliptic_integral(angle, k), k), angle, 1e-12) << k;
  }
}

TEST(Integrators, EachConvergesAtItsOrder) {
  const Swing<1> start{{1}, {0}};
  const int orders[] = {1, 1, 2, 2, 4, 1};
  for (int method = 0; method < 6; ++method) {
    const auto error = [&](int steps) {
      return swung(pendulum, static_cast<Method>(method), start, 0.8, steps).theta[0] -
             pendulum.exact_theta(start, 0.8);
    };
    EXPECT_NEAR(std::log2(error(200) / error(400)), orders[method], 0.1) << method_names[method];
  }
}

TEST(Integrators, TheThreeEulersGainKeepAndLoseEnergy) {
  const Swing<1> start{{1}, {0}};
  const auto ratio = [&](Method method) {
    return pendulum.energy(swung(pendulum, method, start, 10, 600)) / pendulum.energy(start);
  };
  EXPECT_GT(ratio(Method::explicit_euler), 2);
  EXPECT_NEAR(ratio(Method::semi_implicit_euler), 1, 0.03);
  EXPECT_LT(ratio(Method::implicit_euler), 0.5);
}

TEST(Integrators, ImplicitEulerSolvesItsEquationOrSaysThatItCannot) {
  const double h = 0.1;
  const Swing<1> next = swung(pendulum, Method::implicit_euler, Swing<1>{{1}, {2}}, h, 1);
  EXPECT_NEAR(next.theta[0], 1 + h * next.omega[0], 1e-12);
  EXPECT_NEAR(next.omega[0], 2 - h * 9.81 * std::sin(next.theta[0]), 1e-11);
  EXPECT_THAT(error_of<Diverged>([] {
                swung(pendulum, Method::implicit_euler, Swing<1>{{1}, {0}}, 0.6, 1);
              }),
              HasSubstr("converge"));
}

TEST(Pendulum, HasThePeriodOfTheArithmeticGeometricMean) {
  for (const double amplitude : {0.1, 1.5, 3.0}) {
    double a = 1;
    double b = std::cos(amplitude / 2);
    for (int i = 0; i < 20; ++i) b = std::sqrt(b * std::exchange(a, (a + b) / 2));
    const double period = 2 * std::numbers::pi / std::sqrt(9.81) / a;
    const Swing<1> start{{amplitude}, {0}};
    EXPECT_NEAR(swung(pendulum, Method::rk4, start, 1.25 * period, 4000).theta[0], 0, 1e-7);
    EXPECT_NEAR(pendulum.exact_theta(start, 1.25 * period), 0, 1e-9);
    EXPECT_NEAR(pendulum.exact_theta(start, period), amplitude, 1e-9);
  }
}

TEST(Pendulum, TheClosedFormHoldsFromAnyStart) {
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const Swing<1> start{{random.uniform(-8, 8)}, {random.uniform(-8, 8)}};
    EXPECT_NEAR(pendulum.exact_theta(start, 3), swung(pendulum, Method::rk4, start, 3, 3000).theta[0], 1e-6);
  }
}

TEST(DoublePendulum, KeepsItsEnergyAndHasTheSlowNormalMode) {
  const DoublePendulum pair;
  const Swing<2> wild{{2, 3}, {0, 1}};
  EXPECT_NEAR(pair.energy(swung(pair, Method::rk4, wild, 5, 20000)), pair.energy(wild), 1e-6);
  const double half_period = std::numbers::pi / std::sqrt(9.81 * (2 - std::numbers::sqrt2));
  const Swing<2> mode{{1e-4, 1e-4 * std::numbers::sqrt2}, {0, 0}};
  EXPECT_NEAR(swung(pair, Method::rk4, mode, half_period, 1000).theta[1], -mode.theta[1], 1e-10);
}

}  // namespace
}  // namespace kinelab::sim
