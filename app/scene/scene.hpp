#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <optional>

#include "app/scene/abilities.hpp"
#include "sim/core/bytes.hpp"

namespace kinelab::app {

// What the orbit camera looks at when it has not been moved. It is asked each frame, so a centre that moves
// is followed.
struct Framing {
  glm::vec3 center{0};
  float radius = 1;                // of a ball that the picture just holds
  float yaw = 0.6F, pitch = 0.4F;  // rad; at 0 and 0 the camera looks along -z
  // If set, the scene is flat: this much of the plane z = 0 about the centre is seen square on, and the
  // camera zooms but does not orbit.
  std::optional<glm::vec2> flat_size;
  float aspect =
      1;  // if more, the scene is wide: the radius suits only a picture at least this much wider than high
  bool has_floor = true;  // the plane y = 0, which the camera stays above
};

// The probes' values, in the order of their declaration.
class Readings {
 public:
  Readings(const Declaration& declaration, std::span<double> values)
      : declaration_(declaration), values_(values) {}
  void set(std::string_view probe, double value);
  std::span<double> all() { return values_; }

 private:
  const Declaration& declaration_;
  std::span<double> values_;
};

// A scene's whole state, as a value: a copy steps on to the same bits as its original. So a scene reads no
// clock, shares only what never changes, and takes its randomness from Settings::seed().
// It calls neither OpenGL nor ImGui. Derive from SceneOf; docs/adding-a-scene.md has an example.
// What only some scenes can do is in abilities.hpp.
class Scene {
 public:
  virtual ~Scene() = default;
  virtual std::unique_ptr<Scene> clone() const = 0;
  // The memory that a copy takes. SceneOf gives these two.
  virtual std::size_t bytes() const = 0;
  // The part of it that members such as vectors hold outside the object. What copies share does not count.
  virtual std::size_t heap_bytes() const { return 0; }

  // The scene as one of the abilities, or null if it lacks that.
  template <class Ability>
  Ability* as() {
    return dynamic_cast<Ability*>(this);
  }
  template <class Ability>
  const Ability* as() const {
    return dynamic_cast<const Ability*>(this);
  }

  // Called once after construction. It may add live parameters that depend on a file, keep their handles,
  // and change the ranges and offered values of others.
  virtual void refine(Declaration& /*declaration*/) {}
  // Called after that, and whenever a setting has changed. It may refuse the settings with sim::InputError.
  virtual void configure(const Settings& /*settings*/) {}

  // Advances by `dt`. May throw sim::Diverged, saying why and what would be stable.
  virtual void step(const Settings& /*settings*/) {}

  virtual Framing framing(const Settings& settings) const = 0;
  virtual void draw(const Settings& settings, render::DrawList& list) const = 0;
  virtual void measure(const Settings& /*settings*/, Readings& /*readings*/) const {}
  // What was skipped in the scene's file, or else deserves the user's attention.
  virtual std::vector<std::string> warnings() const { return {}; }
};

template <class Derived, class Base = Scene>
class SceneOf : public Base {
 public:
  using Base::Base;
  std::unique_ptr<Scene> clone() const override {
    return std::make_unique<Derived>(static_cast<const Derived&>(*this));
  }
  std::size_t bytes() const override { return sizeof(Derived) + this->heap_bytes(); }
};

// A scene as the registry knows it.
struct SceneType {
  Declaration declaration;
  // May throw sim::InputError.
  std::unique_ptr<Scene> (*create)(const Settings&) = nullptr;
  // If this scene is the one to open the file, the settings that do so; usually just file=path.
  // `extension` is in lower case, with its dot.
  std::optional<std::vector<Assignment>> (*open)(const std::string& path,
                                                 std::string_view extension) = nullptr;
};

template <class T>
std::unique_ptr<Scene> create_scene(const Settings& settings) {
  return std::make_unique<T>(settings);
}

// For a scene whose handles are its static member `param`. `scene` says all the rest about it.
template <class T>
SceneType make_scene_type(Declaration scene, decltype(SceneType::open) open = nullptr) {
  scene.parameters = T::param.scene.parameters;
  scene.dt = T::param.scene.dt;
  return {std::move(scene), create_scene<T>, open};
}

}  // namespace kinelab::app
