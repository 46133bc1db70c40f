#pragma once

#include <filesystem>
#include <memory>

#include "render/draw/mesh.hpp"
#include "sim/io/obj_surface.hpp"

namespace kinelab::app {

// A mesh that a scene file names. Its points keep the file's own coordinates.
struct MeshFile {
  // As OBJ, which a glTF is turned into. It is all that a recording needs to make the shape again.
  std::string text;
  sim::ObjSurface surface;
  std::shared_ptr<const render::Print> colors;  // null if it has none of its own
};

// Both throw sim::InputError. A glTF gives all its parts, in their rest pose.
std::shared_ptr<const MeshFile> read_mesh_file(const std::filesystem::path& path);
std::shared_ptr<const MeshFile> read_mesh_text(std::string obj, const std::string& name);

}  // namespace kinelab::app
