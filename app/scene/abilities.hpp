// What only some scenes can do. A scene derives from those that it has, beside SceneOf, and the rest of the
// program asks for one with Scene::as().
#pragma once

#include <memory>
#include <optional>

#include "app/scene/pointer.hpp"
#include "app/scene/settings.hpp"
#include "render/draw/camera.hpp"
#include "render/draw/draw_list.hpp"
#include "sim/gltf/subjects.hpp"
#include "sim/io/obj_file.hpp"
#include "sim/rig/skeleton.hpp"

namespace kinelab::app {

struct Clip {
  int frames = 1;
  double rate = 60;      // frames a second
  int repeats_from = 0;  // the frame that follows the last

  // The frame that is shown at a time, looping; it has a fraction between two frames.
  double frame_at(double time) const;
  // The same, but counting on past the end.
  double frames_passed(double time) const;
};

// A scene that is played rather than stepped. It has no `dt`, and goes at its clip's rate.
struct Playable {
  virtual ~Playable() = default;
  virtual Clip clip() const = 0;
  // Shows the clip at any time in seconds, also past its end, where it loops. What it shows must not depend
  // on the times that it was called with before.
  virtual void seek(double time, const Settings& settings) = 0;
};

struct TakesKeys {
  virtual ~TakesKeys() = default;
  // One of Declaration::keys.
  virtual void press_key(std::string_view key, Settings& settings) = 0;
};

struct Draggable {
  virtual ~Draggable() = default;
  // A mouse button went down. True if the scene takes the drag; otherwise the camera does, and the scene
  // must be unchanged.
  virtual bool grab(const Pointer& pointer, Settings& settings) = 0;
  virtual void drag(const Pointer& pointer, Settings& settings) = 0;
  virtual void release() {}
};

// The view through a camera that a script sets for itself.
struct Shot {
  render::DrawList list;
  render::Camera camera;
  int width = 0, height = 0;  // of the picture; if they are 0, the scene sets those that its script asks for
};

// The window shows a scene's own camera beside the orbit camera, and exports use it.
struct HasCamera {
  virtual ~HasCamera() = default;
  virtual void draw_shot(const Settings& settings, Shot& shot) const = 0;
};

// How a body is written as an OBJ file, if that takes more than its vertices and faces.
class ObjLayout {
 public:
  virtual ~ObjLayout() = default;
  virtual std::string obj_text(std::span<const glm::vec3> vertices) const = 0;
  // If the body came from one file: that file with these vertices, and with triangles for faces.
  virtual std::optional<sim::ObjFile> as_one_file(std::span<const glm::vec3> vertices) const = 0;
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

struct HasBody {
  virtual ~HasBody() = default;
  // A scene file may describe none.
  virtual bool has_body() const { return true; }
  virtual Body body(const Settings& settings) const = 0;

  // The same as arrays, for Python and `converge`. A scene file has a piece for each body and character.
  struct Piece {
    std::string name;
    bool is_character = false;
  };
  virtual std::vector<Piece> pieces() const { return {{"body"}}; }
  virtual std::vector<glm::vec3> positions(const Settings& settings, std::size_t /*piece*/) const {
    return body(settings).vertices;
  }
  virtual std::vector<glm::uvec3> triangles(const Settings& settings, std::size_t /*piece*/) const {
    return body(settings).triangles;
  }
  // What is posed and not simulated has none.
  virtual std::optional<std::vector<glm::vec3>> velocities(const Settings& /*settings*/,
                                                           std::size_t /*piece*/) const {
    return {};
  }
};

// For a scene whose cost `converge` can count, and need not time.
struct CountsEvaluations {
  virtual ~CountsEvaluations() = default;
  // Of the acceleration, by the chosen integrator for one pendulum, since the scene started.
  virtual std::int64_t evaluations() const = 0;
};

// The bodies one by one, for --gltf. A scene with neither this nor characters has its Body written as one
// mesh.
struct HasMeshes {
  virtual ~HasMeshes() = default;
  virtual std::vector<sim::MovingMesh> meshes(const Settings& settings) const = 0;
};

// The characters as they are now, in the space that --obj writes. --gltf makes an animation of their poses.
struct HasCharacters {
  virtual ~HasCharacters() = default;
  virtual std::vector<sim::PosedCharacter> characters(const Settings& settings) const = 0;
};

// A joint, for --joints and the joint tree.
struct JointPosition {
  std::string name;
  int parent = -1;  // an earlier joint, or -1
  glm::dvec3 position{0};
};

// Those of a posed skeleton that have a name.
std::vector<JointPosition> joint_positions(const sim::Skeleton& skeleton, std::span<const glm::dmat4> world);

struct HasJoints {
  virtual ~HasJoints() = default;
  virtual std::vector<JointPosition> joints(const Settings& settings) const = 0;
};

struct WritesBvh {
  virtual ~WritesBvh() = default;
  // A character has none until it is given a motion.
  virtual bool has_bvh() const { return true; }
  // The clip, as edited, as the text of a BVH file: so many frames at that rate, or else all its own.
  virtual std::string bvh(std::optional<Clip> sampling) const = 0;
};

}  // namespace kinelab::app
