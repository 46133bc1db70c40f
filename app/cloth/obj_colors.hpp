// The colours and textures that an OBJ file brings with it.
#pragma once

#include <filesystem>

#include "render/draw/mesh.hpp"
#include "sim/io/obj_surface.hpp"

namespace kinelab::app {

// For the triangles of surface.mesh, or null if the file at `path` has no colours. It reads the material
// libraries and images that the file names. The shape is of use without them, so whatever is wrong with them
// is added to surface.mesh.warnings, and not thrown.
std::shared_ptr<const render::Print> read_obj_colors(sim::ObjSurface& surface,
                                                     const std::filesystem::path& path);

}  // namespace kinelab::app
