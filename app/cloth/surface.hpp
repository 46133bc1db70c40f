// How a body with triangles is drawn.
#pragma once

#include <kinelab/world.hpp>

#include "render/draw/draw_list.hpp"

namespace kinelab::app {

// Adds its triangles, with a vertex for each particle.
render::Mesh& draw_surface(const sim::World& world, sim::BodyId body, const render::Material& material,
                           render::DrawList& list);

// Each of these colours such a mesh in place of its material, and fills in the scale.
void color_by_spring_strain(const sim::World& world, sim::BodyId body, render::Mesh& mesh,
                            render::ColorBar& bar);
void color_by_thread_strain(const sim::World& world, sim::BodyId fabric, render::Mesh& mesh,
                            render::ColorBar& bar);

}  // namespace kinelab::app
