// Which way the threads of a piece of fabric run.
#pragma once

#include <glm/vec2.hpp>
#include <span>

#include "sim/io/obj_surface.hpp"

namespace kinelab::app {

// For each triangle, the direction in which its texture's u grows. One whose texture has no area follows the
// nearest that has, and the result is empty if none has. `positions` are those of surface.mesh, in any frame.
std::vector<glm::vec3> texture_warp(const sim::ObjSurface& surface, std::span<const glm::vec3> positions);

// Metres along the warp and the weft, to draw a check by. They are as seen along the axis in which the mesh
// is thinnest, so they are true only if it is flat. `warp` is as in sim::FabricDef.
std::vector<glm::vec2> weave_uvs(std::span<const glm::vec3> positions, std::span<const glm::vec3> warp,
                                 glm::vec3 scale);

}  // namespace kinelab::app
