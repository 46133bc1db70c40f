#include "app/gallery/soft/cloth_scene.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace kinelab::app {

namespace {

bool is_only_for_springs(std::string_view parameter) {
  constexpr std::string_view names[] = {"spring",     "damper",          "mass",       "drag",
                                        "structural", "shear",           "bend",       "integrator",
                                        "tethers",    "show_structural", "show_shear", "show_bend"};
  return std::ranges::count(names, parameter) > 0;
}

bool wants_fabric(const SheetParameters& shared, const Settings& settings) {
  return settings[*shared.fabric] != "springs";
}

sim::BodyDef cut_to(sim::BodyDef springs, std::vector<glm::vec3> warp) {
  sim::World world;
  const sim::Shape& shape = world.shape(world.add(std::move(springs)));
  return sim::FabricDef{
      .mesh = sim::untangled({shape.positions, shape.triangles}), .warp = std::move(warp), .uvs = shape.uvs};
}

}  // namespace

ClothScene::ClothScene(const SheetParameters& shared, const Settings& settings, sim::BodyDef springs,
                       std::vector<glm::vec3> warp)
    : SoftScene(shared, wants_fabric(shared, settings) ? cut_to(std::move(springs), std::move(warp))
                                                       : std::move(springs)),
      is_fabric_(wants_fabric(shared, settings)) {}

void ClothScene::refine(Declaration& scene) {
  for (Parameter& parameter : scene.parameters)
    parameter.is_idle = is_fabric_ && is_only_for_springs(parameter.name);
}

void ClothScene::configure(const Settings& settings) {
  SoftScene::configure(settings);
  std::vector<std::string> ignored;
  for (const Assignment& change : settings.changes()) {
    if (is_fabric_ && is_only_for_springs(change.name) && is_chosen(change)) ignored.push_back(change.name);
  }
  if (is_fabric_ && settings.custom_integrator(settings[shared_.integrator]))
    ignored.push_back(settings[shared_.integrator]);
  ignored_ = fmt::format("{}", fmt::join(ignored, ", "));
}

void ClothScene::set_material(const Settings& settings, const sim::SpringMaterial& springs,
                              sim::World& world) const {
  if (!is_fabric_) return world.change(body_, springs);
  sim::FabricMaterial material = sim::fabric_named(settings[*shared_.fabric]);
  material.friction = springs.friction;
  world.change(body_, material);
}

std::vector<std::string> ClothScene::warnings() const {
  std::vector<std::string> all = SoftScene::warnings();
  if (!ignored_.empty())
    all.push_back("these belong to the springs, and have no effect on a fabric: " + ignored_);
  return all;
}

}  // namespace kinelab::app
