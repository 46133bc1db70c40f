// What a scene file reports each frame, for plots and CSV.
#pragma once

#include "app/scene_file/assembly.hpp"

namespace kinelab::app {

// Adds the probes and the plots. Throws sim::InputError if an `exact` names no column.
void declare_columns(const Settings& settings, Declaration& scene);

// In the order of those probes.
void measure_columns(const Settings& settings, std::span<const Part> parts, const sim::World& world,
                     std::span<double> columns);

}  // namespace kinelab::app
