// Steps of a pendulum by a named method or by a user's own, with their cost.
#pragma once

#include <cstdint>
#include <kinelab/custom_integrator.hpp>
#include <memory>

#include "sim/ode/pendulum.hpp"

namespace kinelab::sim {

struct SwingMethod {
  Method named = Method::semi_implicit_euler;
  std::shared_ptr<const CustomIntegrator> custom;  // takes the place of that

  std::string name() const {
    return custom ? custom->name() : std::string(method_names[static_cast<int>(named)]);
  }
  bool operator==(const SwingMethod&) const = default;
};

// Each takes so many substeps of h seconds, and gives how often the acceleration was evaluated.
// They throw what Pendulum::step does.
std::int64_t advance_swing(const Pendulum& pendulum, const SwingMethod& method, Swing<1>& swing, double h,
                           int substeps, Integrator<double>& integrator);
std::int64_t advance_swing(const DoublePendulum& pendulum, const SwingMethod& method, Swing<2>& swing,
                           double h, int substeps, Integrator<double>& integrator);

}  // namespace kinelab::sim
