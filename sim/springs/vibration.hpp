#pragma once

#include "sim/springs/checks.hpp"

namespace kinelab::sim {

// x″ = −stiffness·x − damping·x′
struct Vibration {
  double stiffness, damping;
};

// No vibration of the body is stiffer, or more damped.
inline Vibration stiffest_vibration(const Dynamics& dynamics) {
  require_valid_constants(dynamics);
  return {dynamics.network.stiffest_mode * dynamics.spring / dynamics.mass,
          dynamics.network.most_damped_mode * dynamics.damper / dynamics.mass + dynamics.drag};
}

}  // namespace kinelab::sim
