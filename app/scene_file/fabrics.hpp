// Named fabrics, as mass-spring cloth.
#pragma once

#include <string>
#include <vector>

namespace kinelab::app {

std::vector<std::string> fabric_names();

// The values of a cloth's keys that a fabric stands for.
struct FabricDefaults {
  double density, spring, damper, shear, bend;
};
// For a cloth with this much area, in m², to each particle.
FabricDefaults fabric_defaults(std::string_view fabric, double particle_area);

}  // namespace kinelab::app
