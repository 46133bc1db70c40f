#pragma once

#include <glm/vec3.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace kinelab::sim {

struct TriangleMesh {
  std::vector<glm::vec3> positions;
  std::vector<glm::uvec3> triangles;
  std::vector<std::string> warnings{};  // what was skipped; each is "file:line: ..."
};

// A Wavefront OBJ file as one piece of cloth, centred on the origin, with a longest side of 1. Vertices that
// coincide, as along a seam, become one; unused vertices, repeated faces and faces with no area are
// dropped. The rest keep their order. Polygons are split into triangles that cover just them.
// Throws InputError with the file and line.
TriangleMesh read_obj(std::string_view text, const std::string& file_name);

}  // namespace kinelab::sim
