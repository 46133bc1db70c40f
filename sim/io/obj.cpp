#include "sim/io/obj.hpp"

#include <fmt/core.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <map>
#include <set>

#include "sim/core/error.hpp"
#include "sim/io/line_reader.hpp"
#include "sim/io/text.hpp"

namespace kinelab::sim {

namespace {

constexpr std::size_t most_corners = 255;  // tinyobjloader counts them in a byte
constexpr float same_place = 1e-5F;        // of the longest side

// tinyobjloader reads a bad number as 0, does not say where an index is wrong, and works in floats. So it is
// given only lines that have been checked, and coordinates that have been brought near the origin.
std::string checked_text(std::string_view text, const std::string& file_name) {
  std::vector<glm::dvec3> vertices;
  std::string faces;
  glm::dvec3 low(1e308);
  glm::dvec3 high(-1e308);
  LineReader reader(text, file_name);
  while (reader.next_words()) {
    const auto words = reader.words();
    if (equal_ignoring_case(words[0], "v")) {
      if (words.size() < 4) reader.fail("a vertex needs x, y and z");
      vertices.emplace_back(reader.number(words[1]), reader.number(words[2]), reader.number(words[3]));
    } else if (equal_ignoring_case(words[0], "f")) {
      if (words.size() < 4 || words.size() > most_corners + 1)
        reader.fail(fmt::format("a face needs 3 to {} vertices", most_corners));
      faces += "\nf";
      for (const std::string_view word : words.subspan(1)) {
        const std::int64_t written = reader.integer(word.substr(0, word.find('/')));
        const std::int64_t index = written < 0 ? std::ssize(vertices) + written : written - 1;
        if (index < 0 || index >= std::ssize(vertices)) {
          reader.fail(fmt::format("there is no vertex {}; they count from 1, and there are {} so far",
                                  written, vertices.size()));
        }
        low = glm::min(low, vertices[index]);
        high = glm::max(high, vertices[index]);
        faces += fmt::format(" {}", index + 1);
      }
    } else {
      reader.refuse_no_break_space(words[0]);
    }
  }
  if (faces.empty()) reader.fail("the file ends with no face (`f`) in it");
  const glm::dvec3 half = high / 2.0 - low / 2.0;
  const double largest_half = std::max({half.x, half.y, half.z, 1e-300});
  std::string checked;
  for (const glm::dvec3& vertex : vertices) {
    const glm::vec3 v = (glm::clamp(vertex, low, high) - (low + half)) / largest_half / 2.0;
    checked += fmt::format("\nv {} {} {}", v.x, v.y, v.z);
  }
  return checked + faces;
}

// For each vertex, the first one at the same place.
std::vector<std::uint32_t> weld(const std::vector<glm::vec3>& positions) {
  std::map<std::array<int, 3>, std::uint32_t> first_in_cell;
  std::vector<std::uint32_t> first;
  for (const glm::vec3& position : positions) {
    const glm::ivec3 cell = glm::floor(position / same_place);
    auto found = first_in_cell.end();
    for (int i = 0; i < 27 && found == first_in_cell.end(); ++i)
      found = first_in_cell.find({cell.x + i % 3 - 1, cell.y + i / 3 % 3 - 1, cell.z + i / 9 - 1});
    if (found == first_in_cell.end())
      found = first_in_cell.emplace(std::array{cell.x, cell.y, cell.z}, first.size()).first;
    first.push_back(found->second);
  }
  return first;
}

TriangleMesh without_unused_vertices(const TriangleMesh& mesh) {
  std::vector<bool> is_used(mesh.positions.size());
  for (const glm::uvec3& t : mesh.triangles) is_used[t.x] = is_used[t.y] = is_used[t.z] = true;
  TriangleMesh result;
  std::vector<std::size_t> place;
  for (std::size_t i = 0; i < is_used.size(); ++i) {
    place.push_back(result.positions.size());
    if (is_used[i]) result.positions.push_back(mesh.positions[i]);
  }
  for (const glm::uvec3& t : mesh.triangles)
    result.triangles.emplace_back(place[t.x], place[t.y], place[t.z]);
  return result;
}

}  // namespace

TriangleMesh read_obj(std::string_view text, const std::string& file_name) {
  tinyobj::ObjReader reader;
  if (!reader.ParseFromString(checked_text(text, file_name), ""))
    throw InputError(file_name + ": " + reader.Error());
  TriangleMesh mesh;
  const std::vector<tinyobj::real_t>& coordinates = reader.GetAttrib().vertices;
  for (std::size_t i = 0; i < coordinates.size(); i += 3)
    mesh.positions.emplace_back(coordinates[i], coordinates[i + 1], coordinates[i + 2]);

  const std::vector<std::uint32_t> welded = weld(mesh.positions);
  std::set<std::array<std::uint32_t, 3>> seen;
  for (const tinyobj::shape_t& shape : reader.GetShapes()) {
    for (std::size_t i = 0; i + 2 < shape.mesh.indices.size(); i += 3) {
      std::array<std::uint32_t, 3> corners{};
      for (int k = 0; k < 3; ++k) corners[k] = welded[shape.mesh.indices[i + k].vertex_index];
      const glm::uvec3 triangle(corners[0], corners[1], corners[2]);
      const glm::vec3 u = mesh.positions[triangle.y] - mesh.positions[triangle.x];
      const glm::vec3 v = mesh.positions[triangle.z] - mesh.positions[triangle.x];
      const bool has_area = glm::length(glm::cross(u, v)) > same_place * (glm::length(u) + glm::length(v));
      std::ranges::sort(corners);
      if (has_area && seen.insert(corners).second) mesh.triangles.push_back(triangle);
    }
  }
  if (mesh.triangles.empty()) throw InputError(file_name + ":1: none of the faces has any area");
  return without_unused_vertices(mesh);
}

}  // namespace kinelab::sim
