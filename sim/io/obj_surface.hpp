#pragma once

#include "sim/io/obj.hpp"
#include "sim/io/obj_file.hpp"

namespace kinelab::sim {

// An OBJ file as one piece of cloth, with the way back to the file.
struct ObjSurface {
  // As read_obj describes it.
  TriangleMesh mesh;
  // The file, whose faces have become the mesh's triangles, one for one.
  ObjFile file;
  // For each of the file's vertices, its place in mesh.positions, or -1 if no face uses it.
  std::vector<int> point_of_vertex;
  // The file's position is center + size · the mesh's.
  glm::dvec3 center{0};
  double size = 1;
  int welded_vertices = 0;    // that were joined to another
  int dropped_triangles = 0;  // that had no area, or were repeated
};

// Throws InputError with the file and line.
ObjSurface read_obj_surface(std::string_view text, const std::string& file_name);
// Gives the mesh the file's own coordinates.
void restore_coordinates(ObjSurface& surface);

}  // namespace kinelab::sim
