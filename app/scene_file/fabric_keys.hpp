// Between a cloth's keys and its material.
#pragma once

#include <kinelab/fabric.hpp>

#include "app/scene_file/thing_values.hpp"

namespace kinelab::app {

// The values that the keys have for this material.
std::vector<std::pair<std::string, Value>> fabric_keys(const sim::FabricMaterial& material);

// Throws sim::InputError with the file and line.
sim::FabricMaterial fabric_material(const ThingValues& cloth);

}  // namespace kinelab::app
