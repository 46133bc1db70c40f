#include "app/simulation/custom_integrator.hpp"

#include <fmt/core.h>

#include "sim/core/error.hpp"

namespace kinelab::app {

SceneType with_custom_integrator(SceneType type, std::shared_ptr<const sim::CustomIntegrator> integrator) {
  Declaration& scene = type.declaration;
  const auto choice = std::ranges::find(scene.parameters, scene.solver_name("integrator"), &Parameter::name);
  if (choice == scene.parameters.end()) {
    throw sim::InputError(fmt::format(
        "{} takes no integrator; the pendulums, the mass-spring scenes and scene files do", scene.name));
  }
  choice->choices.push_back(integrator->name());
  choice->initial = integrator->name();
  scene.custom_integrator = std::move(integrator);
  return type;
}

void start_with_integrator(Recording& recording, std::shared_ptr<const sim::CustomIntegrator> integrator) {
  const std::string name = recording.type()->declaration.solver_name("integrator");
  // The others keep their places, by which an error finds its line.
  const auto replace_in = [&](std::vector<Assignment>& assignments) {
    for (Assignment& assignment : assignments) {
      if (assignment.name == name) assignment.value = integrator->name();
    }
  };
  replace_in(recording.assignments);
  for (Recording::OtherRun& other : recording.others) replace_in(other.assignments);
  recording.integrator = std::move(integrator);
}

}  // namespace kinelab::app
