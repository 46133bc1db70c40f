#pragma once

#include <cmath>

#include "app/scene/scene.hpp"
#include "sim/ode/integrator.hpp"

// What the two pendulum scenes share.
namespace kinelab::app::swing {

inline void declare(Declaration& scene, const std::string& integrator) {
  std::vector<std::string> choices(sim::method_names.begin(), sim::method_names.end());
  choices.emplace_back("auto");
  scene.category = "Pendulums";
  scene.group = "Motion";
  scene.choice("integrator", integrator, choices,
               "The method; auto is RK4, in steps of at most 2 ms unless substeps is set");
  scene.number("gravity", 9.81, "m/s²", "Downward").slider(0, 30).non_negative().keys("5", "6");
}

inline sim::Method method_of(const Settings& settings) {
  return settings.text("integrator") == "auto" ? sim::Method::rk4
                                               : static_cast<sim::Method>(settings.index("integrator"));
}

inline int substeps_of(const Settings& settings) {
  if (settings.integer("substeps") > 0) return settings.integer("substeps");
  return settings.text("integrator") == "auto" ? static_cast<int>(std::ceil(settings.number("dt") / 0.002))
                                               : 1;
}

// From a rod's pivot to its bob.
inline glm::vec3 rod(double theta, double length) {
  return length * glm::dvec3(std::sin(theta), -std::cos(theta), 0);
}

// The angle of a rod that points from the pivot to the mouse.
inline double angle_to(const Pointer& pointer, glm::vec3 pivot) {
  const glm::vec3 offset = pointer.on_plane(pivot, {0, 0, 1}) - pivot;
  return std::atan2(offset.x, -offset.y);
}

}  // namespace kinelab::app::swing
