#pragma once

#include <kinelab/world.hpp>

#include "app/cloth/surface.hpp"
#include "app/gallery/soft/soft_parameters.hpp"
#include "app/scene/scene.hpp"

namespace kinelab::app {

// What the mass-spring scenes share: their constants, probes, mouse and views. A scene gives the body, and
// may add other things to the world.
class SoftScene : public Scene, public TakesKeys, public Draggable, public HasBody {
 public:
  // Adds the keys, probes and plots. `force_help` says what r does.
  static void declare(Declaration& scene, const std::string& force_help);

  // It keeps a reference to `shared`.
  SoftScene(const SoftParameters& shared, sim::BodyDef body);

  void configure(const Settings& settings) override;
  void step(const Settings& settings) override { world_.step(settings[shared_.dt]); }
  bool grab(const Pointer& pointer, Settings& settings) override;
  void drag(const Pointer& pointer, Settings& settings) override;
  void release() override;
  void measure(const Settings& settings, Readings& readings) const override;
  Body body(const Settings& settings) const override;
  std::vector<glm::vec3> positions(const Settings& settings, std::size_t piece) const override;
  std::optional<std::vector<glm::vec3>> velocities(const Settings& settings,
                                                   std::size_t piece) const override;
  std::vector<std::string> warnings() const override { return world_.warnings(); }
  std::size_t heap_bytes() const override { return world_.bytes() + sim::bytes_of(pinned_); }

 protected:
  // Adds the scene's own surroundings to what the shared parameters say.
  virtual void adjust(const Settings& /*settings*/, sim::WorldDef& /*world*/,
                      sim::SpringMaterial& /*material*/) const {}

  virtual bool is_fabric() const { return false; }
  virtual void set_material(const Settings& /*settings*/, const sim::SpringMaterial& springs,
                            sim::World& world) const {
    world.change(body_, springs);
  }

  // Pushes for `force_steps` steps with `force` newtons, or on fabric with as many for its weight.
  void push(const Settings& settings, std::size_t particle, glm::vec3 direction);

  static render::Material gingham(const render::Color& front) {
    return cloth_material(front, render::Pattern::woven, render::palette::cream);
  }
  // The surface, if there is one, and the springs, pins and hand. `pin_radius` is in metres.
  void draw_body(const Settings& settings, const render::Material& material, float pin_radius,
                 render::DrawList& list, const MeshLook* look = nullptr) const;
  // Of the body's particles.
  render::Bounds bounds() const;

  sim::World world_;
  sim::BodyId body_;
  const SoftParameters& shared_;

 private:
  struct Grip {
    std::size_t particle;
    glm::vec3 target, facing;  // the target moves in a plane that faces this way
  };

  sim::PinId pin_;
  sim::ForceId push_;
  std::vector<std::size_t> pinned_;
  std::optional<Grip> grip_;
};

}  // namespace kinelab::app
