#pragma once

#include "app/scene/scene.hpp"
#include "sim/springs/soft_body.hpp"

namespace kinelab::app {

// What the mass-spring scenes share: their constants, probes, mouse and views. A scene adds a shape.
class SoftScene : public Scene {
 public:
  struct Defaults {
    double spring, damper, mass, drag, friction;
    double force;  // of the key r
    int force_steps;
    bool may_sleep = false;
  };
  struct Sheet {
    int columns, rows;
    double width, depth, shear, bend;
  };
  // Adds the parameters, keys and probes. `force_help` says what r does.
  static void declare(Declaration& scene, const Defaults& defaults, const std::string& force_help);
  // Adds those of cloth, after the others.
  static void declare_sheet(Declaration& scene, const Sheet& sheet);

  explicit SoftScene(sim::SoftBody body) : body_(std::move(body)) {}

  void configure(const Settings& settings) override;
  void step(const Settings& settings) override { body_.step(settings.number("dt")); }
  bool grab(const Pointer& pointer, Settings& settings) override;
  void drag(const Pointer& pointer, Settings& settings) override;
  void release() override;
  void measure(const Settings& settings, Readings& readings) const override;
  std::optional<Body> body(const Settings& settings) const override;

 protected:
  // Adds the scene's own surroundings to what the shared parameters say.
  virtual void adjust(const Settings& /*settings*/, sim::SoftBody::Constants& /*constants*/) const {}

  // A level sheet of the declared size, centred at this height.
  static sim::Shape level_sheet(const Settings& settings, float height);
  static std::size_t middle_of_sheet(const Settings& settings);
  // Pushes for `force_steps` steps with `force` newtons.
  void push(const Settings& settings, std::size_t particle, glm::vec3 direction);

  static render::Material fabric(const render::Color& front) {
    return {front, render::palette::cream, render::Pattern::woven};
  }
  // The surface, if there is one, and the springs, pins and hand. `pin_radius` is in metres.
  void draw_body(const Settings& settings, const render::Material& material, float pin_radius,
                 render::DrawList& list) const;
  // The middle of the particles' bounding box.
  glm::vec3 center() const;

  sim::SoftBody body_;

 private:
  struct Grip {
    std::size_t particle;
    glm::vec3 target, facing;  // the target moves in a plane that faces this way
  };

  std::vector<std::size_t> pinned_;
  std::optional<Grip> grip_;
};

}  // namespace kinelab::app
