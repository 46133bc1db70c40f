// Lays a curved mesh out flat, as a tailor's panels, so that a check can be drawn on it without distortion.
#pragma once

#include <glm/vec2.hpp>
#include <span>

#include "sim/io/obj_surface.hpp"

namespace kinelab::app {

// Metres along the warp and the weft, for each corner of each triangle. The panels are the islands of the
// file's texture coordinates, if there is a file and every face has them. Otherwise they are the mesh's front
// and back. A file's triangles must be these, one for one.
std::vector<glm::vec2> flat_panels(std::span<const glm::vec3> positions,
                                   std::span<const glm::uvec3> triangles, const sim::ObjSurface* file);

}  // namespace kinelab::app
