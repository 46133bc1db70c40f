// How a scene file's things look, and where the camera is.
#pragma once

#include "app/cloth/surface.hpp"
#include "app/scene_file/assembly.hpp"

namespace kinelab::app {

// It holds only what is known at the start, so every copy of a scene shares it.
class FileView {
 public:
  // The world must be at its start.
  FileView(const Settings& settings, std::span<const Part> parts, const sim::World& world);

  // Throws sim::InputError if the camera follows something that is not there.
  Framing framing(const Settings& settings, std::span<const Part> parts, const sim::World& world) const;
  // A collider is drawn `shift` away from where it is.
  void draw(std::size_t index, std::span<const Part> parts, const Settings& settings, const sim::World& world,
            glm::vec3 shift, render::DrawList& list) const;
  void draw_pin(const Part& pin, std::span<const Part> parts, const sim::World& world,
                render::DrawList& list) const;
  // m: the radius of a mark, such as a pin, that suits the size of the scene.
  float mark_radius() const { return 0.012F * std::min(bounds_.radius(), 2 * bodies_radius_); }
  // The radius at which a body's particles are drawn, at the least.
  float particle_radius(const Part& body, const sim::World& world) const;

 private:
  static std::shared_ptr<const MeshLook> look_of(const Part& part);
  void draw_points(const Part& part, const render::Color& color, const sim::World& world,
                   render::DrawList& list) const;

  render::Bounds bounds_;  // of everything, and of where it is likely to go
  float bodies_radius_ = 1;
  std::vector<glm::vec3> starts_;                                // of each part's middle
  std::vector<std::shared_ptr<const render::Geometry>> meshes_;  // for each part that is a collider's mesh
  std::vector<std::shared_ptr<const MeshLook>> looks_;           // for each part that is cloth
};

}  // namespace kinelab::app
