#include "sim/io/obj_surface.hpp"

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <set>

#include "sim/core/error.hpp"
#include "sim/io/polygon.hpp"

namespace kinelab::sim {

namespace {

constexpr double same_place = 1e-5;  // of the longest side

struct Triangle {
  std::array<ObjFile::Corner, 3> corners;
  std::size_t face;  // that it is a part of
};

class Builder {
 public:
  explicit Builder(ObjFile file) { result_.file = std::move(file); }

  ObjSurface build() {
    scale();
    weld();
    for (std::size_t face = 0; face < result_.file.faces.size(); ++face) split(face);
    close_slivers();
    std::ranges::stable_sort(triangles_, {}, &Triangle::face);
    number_points();
    replace_faces();
    return std::move(result_);
  }

 private:
  void scale() {
    glm::dvec3 low(1e308), high(-1e308);
    for (const auto& face : result_.file.faces) {
      for (const ObjFile::Corner& corner : face) {
        low = glm::min(low, result_.file.vertices[corner.vertex]);
        high = glm::max(high, result_.file.vertices[corner.vertex]);
      }
    }
    const glm::dvec3 half = high / 2.0 - low / 2.0;
    const double largest_half = std::max({half.x, half.y, half.z, 1e-300});
    result_.center = low + half;
    result_.size = 2 * largest_half;
    // A vertex that no face uses may be anywhere, so it is brought in to just outside the rest.
    for (const glm::dvec3& vertex : result_.file.vertices)
      positions_.push_back(glm::clamp((vertex - result_.center) / largest_half / 2.0, -1.0, 1.0));
  }

  void weld() {
    std::map<std::array<int, 3>, std::uint32_t> first_in_cell;
    for (const glm::dvec3& position : positions_) {
      const glm::ivec3 cell = glm::floor(position / same_place);
      auto found = first_in_cell.end();
      for (int i = 0; i < 27 && found == first_in_cell.end(); ++i)
        found = first_in_cell.find({cell.x + i % 3 - 1, cell.y + i / 3 % 3 - 1, cell.z + i / 9 - 1});
      if (found == first_in_cell.end())
        found = first_in_cell.emplace(std::array{cell.x, cell.y, cell.z}, first_.size()).first;
      first_.push_back(found->second);
    }
  }

  std::uint32_t point(const ObjFile::Corner& corner) const { return first_[corner.vertex]; }
  glm::dvec3 position(const ObjFile::Corner& corner) const { return positions_[point(corner)]; }
  // Side i runs from corner i to the next.
  double side_length(const Triangle& t, int i) const {
    return glm::distance(position(t.corners[i]), position(t.corners[(i + 1) % 3]));
  }
  std::pair<std::uint32_t, std::uint32_t> side(const Triangle& t, int i) const {
    return std::minmax({point(t.corners[i]), point(t.corners[(i + 1) % 3])});
  }
  int longest_side(const Triangle& t) const {
    return std::max({0, 1, 2}, [&](int a, int b) { return side_length(t, a) < side_length(t, b); });
  }
  // Over the longest side.
  double height(const Triangle& t) const {
    const glm::dvec3 a = position(t.corners[0]);
    return glm::length(glm::cross(position(t.corners[1]) - a, position(t.corners[2]) - a)) /
           side_length(t, longest_side(t));
  }

  void split(std::size_t face) {
    const std::vector<ObjFile::Corner>& written = result_.file.faces[face];
    std::vector<ObjFile::Corner> corners;
    std::vector<glm::dvec3> outline;
    for (std::size_t i = 0; i < written.size(); ++i) {
      if (point(written[i]) == point(written[(i + 1) % written.size()])) continue;
      corners.push_back(written[i]);
      outline.push_back(position(written[i]));
    }
    if (corners.size() < 3) ++result_.dropped_triangles;
    for (const glm::uvec3& t : triangulate(outline)) {
      const Triangle triangle{{corners[t.x], corners[t.y], corners[t.z]}, face};
      std::array points{point(corners[t.x]), point(corners[t.y]), point(corners[t.z])};
      std::ranges::sort(points);
      if (points[0] == points[1] || points[1] == points[2] || !seen_.insert(points).second) {
        ++result_.dropped_triangles;
      } else {
        (height(triangle) > same_place ? triangles_ : slivers_).push_back(triangle);
      }
    }
  }

  // A triangle with no area may be all that joins one long side to two short ones, so dropping it would open
  // a slit. The triangle beyond the long side is cut in two at the sliver's middle corner instead.
  void close_slivers() {
    if (slivers_.empty()) return;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::pair<std::size_t, int>> owner_of_side;
    const auto own_sides = [&](std::size_t t) {
      for (int i = 0; i < 3; ++i) owner_of_side[side(triangles_[t], i)] = {t, i};
    };
    for (std::size_t t = 0; t < triangles_.size(); ++t) own_sides(t);
    // The longest goes first, since its short sides may be the long ones of others.
    std::ranges::stable_sort(slivers_, std::greater(),
                             [&](const Triangle& t) { return side_length(t, longest_side(t)); });
    for (const Triangle& sliver : slivers_) {
      const int base = longest_side(sliver);
      const auto owner = owner_of_side.extract(side(sliver, base));
      if (owner.empty()) {
        ++result_.dropped_triangles;
        continue;
      }
      const auto [beyond, i] = owner.mapped();
      Triangle one = triangles_[beyond], other = one;
      one.corners[i] = other.corners[(i + 1) % 3] = sliver.corners[(base + 2) % 3];
      if (height(one) > same_place && height(other) > same_place) {
        triangles_[beyond] = one;
        own_sides(beyond);
        triangles_.push_back(other);
      } else if (height(sliver) > same_place / 100) {  // a needle, which no cut improves
        triangles_.push_back(sliver);
      } else {
        ++result_.dropped_triangles;
      }
      own_sides(triangles_.size() - 1);
    }
  }

  void number_points() {
    std::vector<bool> is_used(first_.size());
    for (const Triangle& triangle : triangles_) {
      for (const ObjFile::Corner& corner : triangle.corners) is_used[point(corner)] = true;
    }
    for (std::size_t vertex = 0; vertex < first_.size(); ++vertex) {
      int place = -1;
      if (is_used[vertex]) {
        place = static_cast<int>(result_.mesh.positions.size());
        result_.mesh.positions.emplace_back(positions_[vertex]);
      } else if (is_used[first_[vertex]]) {
        place = result_.point_of_vertex[first_[vertex]];
        ++result_.welded_vertices;
      }
      result_.point_of_vertex.push_back(place);
    }
  }

  void replace_faces() {
    ObjFile& file = result_.file;
    file.faces.clear();
    for (const auto& [corners, face] : triangles_) {
      const auto place = [&](const ObjFile::Corner& c) { return result_.point_of_vertex[c.vertex]; };
      result_.mesh.triangles.emplace_back(place(corners[0]), place(corners[1]), place(corners[2]));
      file.faces.emplace_back(corners.begin(), corners.end());
    }
    std::multimap<std::size_t, std::string> labels;
    for (auto& [face, label] : file.labels) {
      labels.emplace(std::ranges::lower_bound(triangles_, face, {}, &Triangle::face) - triangles_.begin(),
                     std::move(label));
    }
    file.labels = std::move(labels);
    result_.mesh.warnings = file.warnings;
  }

  ObjSurface result_;
  std::vector<glm::dvec3> positions_;  // of the file's vertices, centred and scaled
  std::vector<std::uint32_t> first_;   // for each of them, the first one at the same place
  std::vector<Triangle> triangles_, slivers_;
  std::set<std::array<std::uint32_t, 3>> seen_;
};

}  // namespace

ObjSurface read_obj_surface(std::string_view text, const std::string& file_name) {
  ObjSurface surface = Builder(read_obj_file(text, file_name)).build();
  if (surface.mesh.triangles.empty()) throw InputError(file_name + ":1: none of the faces has any area");
  return surface;
}

void restore_coordinates(ObjSurface& surface) {
  // Backward, so that a seam takes the place of its first vertex.
  for (std::size_t i = surface.point_of_vertex.size(); i-- > 0;) {
    if (surface.point_of_vertex[i] >= 0)
      surface.mesh.positions[surface.point_of_vertex[i]] = surface.file.vertices[i];
  }
  surface.center = glm::dvec3(0);
  surface.size = 1;
}

TriangleMesh read_obj(std::string_view text, const std::string& file_name) {
  return read_obj_surface(text, file_name).mesh;
}

}  // namespace kinelab::sim
