// Triangles for things that have none of their own, or none fit to be shaded.
#pragma once

#include <span>

#include "render/draw/mesh.hpp"

namespace kinelab::app {

// A closed sphere of radius 1, with so many bands from pole to pole and twice as many slices.
render::Geometry sphere_geometry(unsigned bands);

// Smooth where neighbouring faces nearly agree, and sharp where they do not.
render::Geometry creased_geometry(std::span<const glm::vec3> points, std::span<const glm::uvec3> triangles);

// Fills `tube` with one that follows a smooth curve through two or more points. Its ends are open, and its
// colours are a shade of grey that shows a twist of strands.
void make_tube(std::span<const glm::vec3> points, float radius, render::Geometry& tube);

}  // namespace kinelab::app
