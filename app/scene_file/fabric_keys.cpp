#include "app/scene_file/fabric_keys.hpp"

#include <fmt/core.h>

#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

// All but `stretch`, which is two numbers, and `friction`, which no fabric sets.
constexpr std::pair<const char*, float sim::FabricMaterial::*> fabric_numbers[] = {
    {"density", &sim::FabricMaterial::density},
    {"shear", &sim::FabricMaterial::shear},
    {"bending", &sim::FabricMaterial::bending},
    {"damping", &sim::FabricMaterial::damping},
    {"thickness", &sim::FabricMaterial::thickness},
    {"air", &sim::FabricMaterial::air},
    {"stretch_limit", &sim::FabricMaterial::stretch_limit}};

// 0.15, and not 0.150000006.
double as_written(float number) { return sim::parse_number(fmt::format("{}", number)); }

}  // namespace

std::vector<std::pair<std::string, Value>> fabric_keys(const sim::FabricMaterial& material) {
  std::vector<double> stretch{as_written(material.warp)};
  if (material.weft != material.warp) stretch.push_back(as_written(material.weft));
  std::vector<std::pair<std::string, Value>> keys{{"stretch", stretch}};
  for (const auto& [key, member] : fabric_numbers) keys.emplace_back(key, as_written(material.*member));
  return keys;
}

sim::FabricMaterial fabric_material(const ThingValues& cloth) {
  const std::vector<float> stretch = cloth.reals("stretch");
  if (stretch.empty() || stretch.size() > 2)
    cloth.fail("stretch",
               fmt::format("it takes one number, or [warp, weft], not {} numbers", stretch.size()));
  sim::FabricMaterial material{
      .warp = stretch.front(), .weft = stretch.back(), .friction = cloth.real("friction")};
  for (const auto& [key, member] : fabric_numbers) material.*member = cloth.real(key);
  return material;
}

}  // namespace kinelab::app
