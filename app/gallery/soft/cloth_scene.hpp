#pragma once

#include "app/gallery/soft/soft_scene.hpp"

namespace kinelab::app {

// A scene whose sheet is springs or fabric, as its parameter `fabric` says. The scene gives the springs, and
// the fabric is cut to their shape.
class ClothScene : public SoftScene {
 public:
  // `shared` must offer fabric. `warp` is as in sim::FabricDef.
  ClothScene(const SheetParameters& shared, const Settings& settings, sim::BodyDef springs,
             std::vector<glm::vec3> warp = {});

  void refine(Declaration& scene) override;
  void configure(const Settings& settings) override;
  std::vector<std::string> warnings() const override;

 protected:
  // Whether the user chose this value, and so should be told if it has no effect.
  virtual bool is_chosen(const Assignment& /*change*/) const { return true; }

 private:
  bool is_fabric() const override { return is_fabric_; }
  void set_material(const Settings& settings, const sim::SpringMaterial& springs,
                    sim::World& world) const override;

  bool is_fabric_;
  std::string ignored_;  // the names of the parameters that are set in vain
};

}  // namespace kinelab::app
