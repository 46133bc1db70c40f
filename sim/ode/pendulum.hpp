#pragma once

#include <array>

#include "sim/ode/integrator.hpp"

namespace kinelab::sim {

// Angles in radians, anticlockwise from straight down, and their rates.
template <std::size_t links>
struct Swing {
  std::array<double, links> theta{}, omega{};
};

// 1 kg on a massless rod: θ″ = −(gravity/length)·sin θ.
struct Pendulum {
  double length = 1;      // m
  double gravity = 9.81;  // m/s²

  // Advances by h seconds. Throws Diverged if implicit Euler's fixed-point iteration does not reach
  // 1e-12, or the state is no longer finite.
  void step(Method method, Swing<1>& swing, double h, Integrator<double>& integrator) const;
  // In joules, zero at rest.
  double energy(const Swing<1>& swing) const;
  // The closed form for the angle `time` seconds after `start`, whether it swings or goes over the top.
  double exact_theta(const Swing<1>& start, double time) const;
};

// One such pendulum hung from another.
struct DoublePendulum {
  std::array<double, 2> length{1, 1};  // m
  std::array<double, 2> mass{1, 1};    // kg
  double gravity = 9.81;

  void step(Method method, Swing<2>& swing, double h, Integrator<double>& integrator) const;
  double energy(const Swing<2>& swing) const;
};

}  // namespace kinelab::sim
