#pragma once

#include <mutex>

#include "app/gallery/motion/actor.hpp"
#include "app/scene_file/thing_values.hpp"

namespace kinelab::app {

// A scene file's [character.NAME]. It never changes, so it may be asked about any time, in any order and from
// any thread. Times are in seconds from the scene's start; a motion that does not loop holds its last pose.
class FileCharacter {
 public:
  // Reads its files. Throws sim::InputError with the scene file's name and line.
  FileCharacter(const ThingValues& values, bool wears_cloth);

  // Its skin as one mesh, in the world and in metres. The vertices are in the same order at every time.
  const std::vector<glm::uvec3>& triangles() const { return bound_.triangles; }
  const std::vector<glm::vec3>& bind_vertices() const { return bound_.vertices; }
  std::vector<glm::vec3> vertices_at(double time) const { return actor_.body(frame_at(time)).vertices; }
  // From the coordinates of its mesh to the world.
  const glm::dmat4& placement() const { return actor_.placement; }

  // The middle of its bind pose, carried along the ground by its hips.
  glm::vec3 middle_at(double time) const;
  // Of its bind pose.
  const render::Bounds& bounds() const { return bounds_; }
  // Of all the places that it goes to in the clip, or in a loop's first round.
  render::Bounds range() const;

  double frame_at(double time) const;
  const Actor& actor() const { return actor_; }
  // Each has the file and the line.
  const std::vector<std::string>& warnings() const { return warnings_; }

  void draw(double time, bool shows_source, render::DrawList& list) const;

 private:
  void check_stance(const ThingValues& values);

  // A picture asks for the same time more than once, and a paused one asks again and again.
  std::shared_ptr<const Actor::Stance> stance_at(double time) const;

  Actor actor_;
  Body bound_;
  render::Bounds bounds_;
  glm::vec3 middle_from_hips_{0};  // in the bind pose
  std::vector<std::string> warnings_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Actor::Stance> last_stance_;
};

}  // namespace kinelab::app
