// A user's own integrator is one more choice of a scene's parameter `integrator`, and its default.
#pragma once

#include "app/simulation/recording.hpp"

namespace kinelab::app {

// Throws sim::InputError if the scene has no such parameter.
SceneType with_custom_integrator(SceneType type, std::shared_ptr<const sim::CustomIntegrator> integrator);

// Makes the run start with it, whatever a preset or a recording chose.
void start_with_integrator(Recording& recording, std::shared_ptr<const sim::CustomIntegrator> integrator);

}  // namespace kinelab::app
