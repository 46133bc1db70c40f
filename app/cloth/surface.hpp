// How a body with triangles is drawn.
#pragma once

#include <kinelab/world.hpp>
#include <mutex>

#include "render/draw/draw_list.hpp"
#include "sim/io/obj_surface.hpp"

namespace kinelab::app {

render::Material cloth_material(const render::Color& front, render::Pattern pattern,
                                const std::optional<render::Color>& back = {});

// Adds its triangles, with a vertex for each particle.
render::Mesh& draw_surface(const sim::World& world, sim::BodyId body, const render::Material& material,
                           render::DrawList& list);

// What is drawn on one body that was made from a mesh. Any thread may use it.
class MeshLook {
 public:
  // `file` is null for a mesh that is built in, and must outlive this. `own_colors` is null if it has none.
  MeshLook(const sim::ObjSurface* file, std::shared_ptr<const render::Print> own_colors)
      : file_(file), own_colors_(std::move(own_colors)) {}

  // Gives the result of draw_surface() the file's colours, or else lays its check out along the surface.
  void apply(const sim::Shape& shape, bool shows_own_colors, render::Mesh& mesh) const;

 private:
  const sim::ObjSurface* file_;
  std::shared_ptr<const render::Print> own_colors_;
  // Each is made when it is first drawn, so a run with no pictures does not pay for it.
  mutable std::once_flag has_colors_, has_check_;
  mutable std::shared_ptr<const render::Print> colors_, check_;
};

// Each of these colours such a mesh in place of its material, and fills in the scale.
void color_by_spring_strain(const sim::World& world, sim::BodyId body, render::Mesh& mesh,
                            render::ColorBar& bar);
void color_by_thread_strain(const sim::World& world, sim::BodyId fabric, render::Mesh& mesh,
                            render::ColorBar& bar);

}  // namespace kinelab::app
