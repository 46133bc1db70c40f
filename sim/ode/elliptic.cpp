#include "sim/ode/elliptic.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace kinelab::sim {

namespace {

// Carlson's symmetric integral R_F (Carlson and Notis, "Algorithm 577", 1981). Each round brings the three
// arguments four times closer and keeps its value, until a short series about their mean is exact.
double carlson_rf(std::array<double, 3> v) {
  const double close_enough = std::pow(std::numeric_limits<double>::epsilon(), 1.0 / 6);
  for (int round = 0; round < 100; ++round) {
    const double mean = (v[0] + v[1] + v[2]) / 3;
    const auto deviation = [mean](double value) { return 2 - (mean + value) / mean; };
    const double x = deviation(v[0]), y = deviation(v[1]), z = deviation(v[2]);
    if (std::max({std::abs(x), std::abs(y), std::abs(z)}) < close_enough) {
      const double e2 = x * y - z * z, e3 = x * y * z;
      return (1 + (1.0 / 24 * e2 - 0.1 - 3.0 / 44 * e3) * e2 + 1.0 / 14 * e3) / std::sqrt(mean);
    }
    const double a = std::sqrt(v[0]), b = std::sqrt(v[1]), c = std::sqrt(v[2]);
    for (double& value : v) value = (value + (a * (b + c) + b * c)) / 4;
  }
  return std::numeric_limits<double>::infinity();  // two of them are 0
}

}  // namespace

// Carlson's form holds within a quarter turn of 0, and each half turn adds twice the complete integral.
double elliptic_integral(double angle, double k) {
  const double half_turns = std::floor(angle / std::numbers::pi + 0.5);
  const double rest = angle - half_turns * std::numbers::pi;
  const double sine = std::sin(rest), cosine = std::cos(rest);
  const double part = sine * carlson_rf({cosine * cosine, 1 - k * k * sine * sine, 1});
  return half_turns == 0 ? part : part + 2 * half_turns * carlson_rf({0, 1 - k * k, 1});
}

// By the arithmetic–geometric mean (Abramowitz and Stegun, 16.4).
double jacobi_amplitude(double u, double k) {
  constexpr int levels = 12;
  std::array<double, levels> ratio{};
  double a = 1;
  double b = std::sqrt((1 - k) * (1 + k));
  for (double& level : ratio) {
    level = (a - b) / (a + b);
    const double geometric = std::sqrt(a * b);
    a = (a + b) / 2;
    b = geometric;
  }
  double angle = std::ldexp(a * u, levels);
  for (int n = levels - 1; n >= 0; --n) angle = (angle + std::asin(ratio[n] * std::sin(angle))) / 2;
  return angle;
}

}  // namespace kinelab::sim
