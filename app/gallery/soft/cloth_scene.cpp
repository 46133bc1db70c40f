#include "app/gallery/soft/cloth_scene.hpp"

#include <fmt/format.h>

namespace kinelab::app {

namespace {

bool is_only_for_springs(std::string_view parameter) {
  constexpr std::string_view names[] = {"spring",          "damper",     "mass",     "drag",
                                        "structural",      "shear",      "bend",     "integrator",
                                        "show_structural", "show_shear", "show_bend"};
  return std::ranges::count(names, parameter) > 0;
}

}  // namespace

ClothScene::ClothScene(const SheetParameters& shared, const Settings& settings, sim::BodyDef springs)
    : SoftScene(shared, springs),
      wants_fabric_(settings[*shared.fabric] != "springs"),
      springs_(std::make_shared<sim::BodyDef>(std::move(springs))) {}

sim::ColliderId ClothScene::add(sim::ColliderDef collider) {
  return world_.add(colliders_.emplace_back(std::move(collider)));
}

void ClothScene::refine(Declaration& scene) {
  for (Parameter& parameter : scene.parameters)
    parameter.is_idle = wants_fabric_ && is_only_for_springs(parameter.name);
}

void ClothScene::configure(const Settings& settings) {
  wants_fabric_ = settings[*shared_.fabric] != "springs";
  if (is_fabric_ != wants_fabric_) {
    const sim::Shape& shape = world_.shape(body_);
    start_world_with(
        is_fabric_
            ? *springs_
            : sim::FabricDef{.mesh = {shape.positions, shape.triangles}, .warp = warp(), .uvs = shape.uvs});
    for (const sim::ColliderDef& collider : colliders_) world_.add(collider);
    is_fabric_ = wants_fabric_;
  }
  SoftScene::configure(settings);

  std::vector<std::string> ignored;
  for (const Assignment& change : settings.changes()) {
    if (is_fabric_ && is_only_for_springs(change.name) && is_chosen(change)) ignored.push_back(change.name);
  }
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
