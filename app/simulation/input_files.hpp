#pragma once

#include "app/simulation/recording.hpp"
#include "app/simulation/simulation.hpp"

namespace kinelab::app {

// Every file that a run depends on: the recording's own, those that it names at the start or in an event, and
// those that they refer to. `simulation` is that run at any step.
std::vector<std::filesystem::path> input_files(const Recording& recording, const Simulation& simulation);

}  // namespace kinelab::app
