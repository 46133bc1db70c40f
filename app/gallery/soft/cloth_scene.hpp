#pragma once

#include "app/gallery/soft/soft_scene.hpp"

namespace kinelab::app {

// A scene whose sheet is springs or fabric, as its parameter `fabric` says. The scene gives the springs, and
// the fabric is cut to their shape.
class ClothScene : public SoftScene {
 public:
  // `shared` must offer fabric.
  ClothScene(const SheetParameters& shared, const Settings& settings, sim::BodyDef springs);

  void refine(Declaration& scene) override;
  void configure(const Settings& settings) override;
  std::vector<std::string> warnings() const override;

 protected:
  // A collider that stays when the springs become fabric, or the reverse.
  sim::ColliderId add(sim::ColliderDef collider);
  // As in sim::FabricDef.
  virtual std::vector<glm::vec3> warp() const { return {}; }
  // Whether the user chose this value, and so should be told if it has no effect.
  virtual bool is_chosen(const Assignment& /*change*/) const { return true; }

 private:
  bool is_fabric() const override { return is_fabric_; }
  void set_material(const Settings& settings, const sim::SpringMaterial& springs,
                    sim::World& world) const override;

  bool wants_fabric_;
  bool is_fabric_ = false;  // the body follows in configure()
  std::shared_ptr<const sim::BodyDef> springs_;
  std::vector<sim::ColliderDef> colliders_;
  std::string ignored_;  // the names of the parameters that are set in vain
};

}  // namespace kinelab::app
