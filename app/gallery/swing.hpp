#pragma once

#include <cmath>

#include "app/scene/scene.hpp"
#include "sim/ode/swing_method.hpp"

// What the two pendulum scenes share.
namespace kinelab::app {

struct SwingParameters : Parameters {
  SwingParameters(std::string_view first_integrator, int first_substeps) {
    integrator = scene.in("Motion").integrator(
        first_integrator, {}, "auto",
        "The method; auto is RK4, in steps of at most 2 ms unless substeps is set");
    gravity = scene.number("gravity", 9.81, "m/s²", "Downward").slider(0, 30).non_negative().keys("5", "6");
    dt = scene.time_step();
    substeps = scene.substeps(first_substeps);
  }

  sim::SwingMethod method(const Settings& settings) const {
    if (auto custom = settings.custom_integrator(settings[integrator])) return {.custom = std::move(custom)};
    return {settings[integrator] == "auto" ? sim::Method::rk4
                                           : static_cast<sim::Method>(settings.index(integrator))};
  }

  int substep_count(const Settings& settings) const {
    if (settings[substeps] > 0) return settings[substeps];
    return settings[integrator] == "auto" ? static_cast<int>(std::ceil(settings[dt] / 0.002)) : 1;
  }

  Choice integrator;
  Number gravity, dt;
  Integer substeps;
};

namespace swing {

// From a rod's pivot to its bob.
inline glm::vec3 rod(double theta, double length) {
  return length * glm::dvec3(std::sin(theta), -std::cos(theta), 0);
}

// Of its bob, relative to its pivot.
inline glm::vec3 rod_velocity(double theta, double omega, double length) {
  return omega * length * glm::dvec3(std::cos(theta), std::sin(theta), 0);
}

// The angle of a rod that points from the pivot to the mouse.
inline double angle_to(const Pointer& pointer, glm::vec3 pivot) {
  const glm::vec3 offset = pointer.on_plane(pivot, {0, 0, 1}) - pivot;
  return std::atan2(offset.x, -offset.y);
}

}  // namespace swing

}  // namespace kinelab::app
