#include "app/scene_file/fabrics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

// The springs are far softer than real threads, which would need thousands of substeps. They only keep the
// fabrics in their order of stiffness.
struct Fabric {
  const char* name;
  double density;            // kg/m²
  double structural, shear;  // N/m of one spring, which in a square grid does not depend on its size
  double bend;               // N/m of one spring, where the particles are 2 cm apart
};

constexpr Fabric fabrics[] = {{"cotton", 0.150, 400, 1.0, 0.45}, {"denim", 0.324, 150, 0.9, 4.0},
                              {"jersey", 0.187, 35, 0.6, 0.9},   {"polyester", 0.128, 320, 0.3, 2.0},
                              {"silk", 0.060, 220, 0.1, 0.1},    {"twill", 0.220, 320, 1.7, 6.0},
                              {"wool", 0.235, 440, 0.4, 0.55}};

double three_digits(double value) { return sim::parse_number(fmt::format("{:.3g}", value)); }

}  // namespace

std::vector<std::string> fabric_names() {
  std::vector<std::string> names;
  for (const Fabric& fabric : fabrics) names.emplace_back(fabric.name);
  return names;
}

FabricDefaults fabric_defaults(std::string_view fabric, double particle_area) {
  const Fabric& own = *std::ranges::find_if(fabrics, [&](const Fabric& f) { return f.name == fabric; });
  // Just enough to still the ringing of single springs, which lets contact take longer strides.
  const double damper = 0.32 * std::sqrt(own.structural * own.density * particle_area);
  // A shorter bend spring is shortened less by the same fold, so it must be stiffer.
  const double bend = std::min(own.bend * 0.02 * 0.02 / particle_area / own.structural, 0.2);
  return {own.density, own.structural, three_digits(damper), three_digits(own.shear / own.structural),
          three_digits(bend)};
}

}  // namespace kinelab::app
