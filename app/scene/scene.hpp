#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <optional>

#include "app/scene/pointer.hpp"
#include "app/scene/settings.hpp"
#include "render/draw/camera.hpp"
#include "render/draw/draw_list.hpp"
#include "sim/rig/skeleton.hpp"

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
};

// A scene that is played rather than stepped.
struct Clip {
  int frames = 1;
  double rate = 60;  // frames a second

  // The frame that is shown at a time, looping; it has a fraction between two frames.
  double frame_at(double time) const;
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

// How a body is written as an OBJ file, if that takes more than its vertices and faces.
class ObjLayout {
 public:
  virtual ~ObjLayout() = default;
  virtual std::string obj_text(std::span<const glm::vec3> vertices) const = 0;
};

// The simulated or skinned thing alone, for --obj. Indices count from 0.
struct Body {
  std::vector<glm::vec3> vertices;
  std::vector<glm::uvec3> triangles;
  std::vector<glm::uvec2> lines;
  // The file or files that the vertices came from, if any. They are then written back into that form.
  std::shared_ptr<const ObjLayout> source;
};

// The `v`, `f` and `l` lines of an OBJ file, to follow a text that has so many vertices.
std::string plain_obj_text(std::span<const glm::vec3> vertices, std::span<const glm::uvec3> triangles,
                           std::span<const glm::uvec2> lines, std::size_t earlier_vertices = 0);

// A joint, for --joints and the joint tree.
struct JointPosition {
  std::string name;
  int parent = -1;  // an earlier joint, or -1
  glm::dvec3 position{0};
};

// Those of a posed skeleton that have a name.
std::vector<JointPosition> joint_positions(const sim::Skeleton& skeleton, std::span<const glm::dmat4> world);

// The view through a camera that a script sets for itself.
struct Shot {
  render::DrawList list;
  render::Camera camera;
  int width = 0, height = 0;  // of the picture; if they are 0, the scene sets those that its script asks for
};

// A scene's whole state, as a value: a copy steps on to the same bits as its original. So a scene reads no
// clock, shares only what never changes, and takes its randomness from Settings::seed().
// It calls neither OpenGL nor ImGui. Derive from SceneOf; docs/adding-a-scene.md has an example.
class Scene {
 public:
  virtual ~Scene() = default;
  virtual std::unique_ptr<Scene> clone() const = 0;

  // Called once after construction. It may add live parameters that depend on a file, and change the
  // ranges and offered values of others.
  virtual void refine(Declaration& /*declaration*/) const {}
  // Called after that, and whenever a setting has changed. It may refuse the settings with sim::InputError.
  virtual void configure(const Settings& /*settings*/) {}

  // Advances by `dt`. May throw sim::Diverged, saying why and what would be stable.
  virtual void step(const Settings& /*settings*/) {}

  // A clip has no `dt`; it steps at its own rate, and seek() shows it at any time in seconds, also past its
  // end, where it loops. What seek() shows must not depend on the times it was called with before.
  virtual std::optional<Clip> clip() const { return {}; }
  virtual void seek(double /*time*/, const Settings& /*settings*/) {}

  // One of Declaration::keys.
  virtual void press_key(std::string_view /*key*/, Settings& /*settings*/) {}
  // A mouse button went down. True if the scene takes the drag; otherwise the camera does, and the scene
  // must be unchanged.
  virtual bool grab(const Pointer& /*pointer*/, Settings& /*settings*/) { return false; }
  virtual void drag(const Pointer& /*pointer*/, Settings& /*settings*/) {}
  virtual void release() {}

  virtual Framing framing(const Settings& settings) const = 0;
  virtual void draw(const Settings& settings, render::DrawList& list) const = 0;
  // True if the scene has a camera of its own. The window shows it beside the orbit camera; exports use it.
  virtual bool draw_shot(const Settings& /*settings*/, Shot& /*shot*/) const { return false; }

  virtual void measure(const Settings& /*settings*/, Readings& /*readings*/) const {}
  virtual std::optional<Body> body(const Settings& /*settings*/) const { return {}; }
  virtual std::vector<JointPosition> joints(const Settings& /*settings*/) const { return {}; }
  virtual bool has_bvh() const { return false; }
  // The clip, as edited, as the text of a BVH file: so many frames at that rate, or else all its own.
  virtual std::string bvh(const Settings& /*settings*/, std::optional<Clip> /*sampling*/ = {}) const {
    return {};
  }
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

}  // namespace kinelab::app
