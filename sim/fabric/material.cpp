#include "sim/fabric/material.hpp"

#include <algorithm>
#include <numbers>

#include "sim/core/require.hpp"
#include "sim/io/text.hpp"
#include "sim/springs/checks.hpp"

namespace kinelab::sim {

namespace {

struct Preset {
  std::string_view name;
  FabricMaterial material;
};

// docs/fabric.md says where each comes from.
constexpr Preset presets[] = {{"cotton", {}},
                              {"denim", {0.324F, 411, 2028, 53, 20e-6F}},
                              {"jersey", {0.187F, 33, 69, 37, 4.7e-6F}},
                              {"polyester", {0.128F, 4004, 4055, 19, 10e-6F}},
                              {"silk", {0.060F, 2000, 2000, 6, 0.5e-6F}},
                              {"twill", {0.220F, 4033, 4070, 105, 31e-6F}},
                              {"wool", {0.235F, 12420, 4630, 24, 2.8e-6F}}};

}  // namespace

std::vector<std::string> fabric_names() {
  std::vector<std::string> names;
  for (const Preset& preset : presets) names.emplace_back(preset.name);
  return names;
}

FabricMaterial fabric_named(std::string_view name) {
  const auto* const preset = std::ranges::find(presets, name, &Preset::name);
  if (preset != std::end(presets)) return preset->material;
  throw InputError(fmt::format("there is no fabric {}{}", in_quotes(name), suggestion(name, fabric_names())));
}

void require_valid(const FabricMaterial& material) {
  require_positive("density", material.density);
  require_positive("the warp's stiffness", material.warp);
  require_positive("the weft's stiffness", material.weft);
  require_amount("shear", material.shear);
  require_amount("bending", material.bending);
  require_amount("damping", material.damping);
  require_amount("thickness", material.thickness);
  require_amount("air", material.air);
  require_amount("stretch_limit", material.stretch_limit);
  require_amount("friction", material.friction);
}

FabricMaterial eased(const FabricMaterial& from, FabricMaterial to, double seconds) {
  const auto factor = static_cast<float>(std::exp(std::min(seconds / 0.1, 50.0)));
  for (const auto stiffness : {&FabricMaterial::warp, &FabricMaterial::weft, &FabricMaterial::shear})
    to.*stiffness = std::min(to.*stiffness, factor * std::max(from.*stiffness, 1.0F));
  if (to.stretch_limit > 0)
    to.stretch_limit = std::max(to.stretch_limit, (from.stretch_limit > 0 ? from.stretch_limit : 1) / factor);
  return to;
}

// Euler's load for a strip as long as an edge e is π²·D/e², and a triangle's area is e²/2. Triangles smaller
// than the bending length can show the wrinkles themselves, so they are given more.
float buckling_moment(const FabricMaterial& material, double fineness) {
  const double bending_length = std::cbrt(material.bending / (material.density * 9.81));
  const double resolved = std::max(1.0, std::pow(bending_length * std::sqrt(2 * fineness), 3));
  return static_cast<float>(resolved * std::numbers::pi * std::numbers::pi / 2 * material.bending);
}

}  // namespace kinelab::sim
