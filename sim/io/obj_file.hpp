#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace kinelab::sim {

// A Wavefront OBJ file as it is written: in its own order and units, with nothing joined or split. Normals
// are left out, since they do not outlast a change of shape. Indices count from 0.
struct ObjFile {
  static constexpr std::size_t most_corners = 10'000;  // of one face

  struct Corner {
    std::uint32_t vertex;
    int uv = -1;  // or none
  };

  std::vector<glm::dvec3> vertices;
  std::map<std::size_t, std::string> vertex_extras;  // what follows x, y and z, such as a colour
  std::vector<glm::dvec3> uvs;
  std::vector<std::vector<Corner>> faces;
  // The lines that name objects, groups and materials, each by the face that comes after it.
  std::multimap<std::size_t, std::string> labels;
  std::map<std::string, int> line_of_label;  // where each is first written
  std::vector<std::string> warnings;         // each is "file:line: ..."
};

// Throws InputError with the file and line.
ObjFile read_obj_file(std::string_view text, const std::string& file_name);
// The text may follow one that has so many vertices and texture coordinates.
std::string write_obj_file(const ObjFile& file, std::size_t earlier_vertices = 0,
                           std::size_t earlier_uvs = 0);

}  // namespace kinelab::sim
