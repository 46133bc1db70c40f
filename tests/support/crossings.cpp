#include "tests/support/crossings.hpp"

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <map>
#include <vector>

namespace kinelab::test {

namespace {

// It is 0 if it is too small for its sign to be more than rounding, as it is between the triangles of a flat
// sheet.
double volume(glm::dvec3 a, glm::dvec3 b, glm::dvec3 c, glm::dvec3 d) {
  const double product = glm::dot(glm::cross(b - a, c - a), d - a);
  return std::abs(product) > 1e-14 * glm::distance(a, b) * glm::distance(a, c) * glm::distance(a, d) ? product
                                                                                                     : 0;
}

// The edge's ends are on opposite sides of the triangle, and it passes all three sides the same way round.
int edges_through(std::span<const glm::vec3> at, glm::uvec3 edges, glm::uvec3 face) {
  const glm::dvec3 a = at[face.x], b = at[face.y], c = at[face.z];
  const auto is_shared = [&](unsigned vertex) {
    return vertex == face.x || vertex == face.y || vertex == face.z;
  };
  int count = 0;
  for (int i = 0; i < 3; ++i) {
    if (is_shared(edges[i]) || is_shared(edges[(i + 1) % 3])) continue;
    const glm::dvec3 p = at[edges[i]], q = at[edges[(i + 1) % 3]];
    if (volume(a, b, c, p) * volume(a, b, c, q) >= 0) continue;
    const double first = volume(p, q, a, b);
    if (first * volume(p, q, b, c) > 0 && first * volume(p, q, c, a) > 0) ++count;
  }
  return count;
}

double distance_to_triangle(glm::dvec3 point, const std::array<glm::dvec3, 3>& corner) {
  const glm::dvec3 normal = cross(corner[1] - corner[0], corner[2] - corner[0]);
  double to_rim = 1e300;
  bool is_over = true;
  for (int i = 0; i < 3; ++i) {
    const glm::dvec3 side = corner[(i + 1) % 3] - corner[i], line = point - corner[i];
    const double along = std::clamp(dot(line, side) / (dot(side, side) + 1e-300), 0.0, 1.0);
    to_rim = std::min(to_rim, length(line - along * side));
    is_over = is_over && dot(cross(side, line), normal) > 0;
  }
  return is_over ? std::abs(dot(point - corner[0], normalize(normal))) : to_rim;
}

// Finds winding numbers along lines that are parallel to z.
class Solid {
 public:
  Solid(std::span<const glm::vec3> vertices, std::span<const glm::uvec3> triangles) : at_(vertices) {
    for (const glm::uvec3& t : triangles) {
      const auto [left, bottom] = column_of(glm::min(glm::min(at_[t.x], at_[t.y]), at_[t.z]));
      const auto [right, top] = column_of(glm::max(glm::max(at_[t.x], at_[t.y]), at_[t.z]));
      for (int x = left; x <= right; ++x) {
        for (int y = bottom; y <= top; ++y) columns_[{x, y}].push_back(t);
      }
    }
  }

  // It must be so in both directions, in case the mesh has a hole.
  bool contains(glm::dvec3 point) const {
    point += glm::dvec3(1.3e-9, 0.7e-9, 0);  // off any edge
    const auto column = columns_.find(column_of(point));
    if (column == columns_.end()) return false;
    int ahead = 0, behind = 0;
    for (const glm::uvec3& t : column->second) {
      const glm::dvec3 a = glm::dvec3(at_[t.x]) - point, b = glm::dvec3(at_[t.y]) - point,
                       c = glm::dvec3(at_[t.z]) - point;
      const glm::dvec3 areas(cross(b, c).z, cross(c, a).z, cross(a, b).z);
      if (areas.x * areas.y <= 0 || areas.x * areas.z <= 0) continue;
      const int facing = areas.x > 0 ? 1 : -1;
      if (facing * dot(areas, {a.z, b.z, c.z}) > 0) {
        ahead += facing;
      } else {
        behind -= facing;
      }
    }
    return ahead > 0 && behind > 0;
  }

 private:
  static std::pair<int, int> column_of(glm::dvec3 point) {
    return {static_cast<int>(std::floor(point.x / 0.03)), static_cast<int>(std::floor(point.y / 0.03))};
  }

  std::span<const glm::vec3> at_;
  std::map<std::pair<int, int>, std::vector<glm::uvec3>> columns_;
};

}  // namespace

// Of triangles that are equally near, the one that faces the point most directly tells its side.
Buried count_buried(std::span<const glm::vec3> points, std::span<const glm::vec3> vertices,
                    std::span<const glm::uvec3> triangles, double depth) {
  const Solid solid(vertices, triangles);
  Buried buried;
  for (const glm::dvec3 point : points) {
    if (!solid.contains(point)) continue;
    double least = 1e300, height = 0;
    for (const glm::uvec3& t : triangles) {
      const std::array<glm::dvec3, 3> corner{vertices[t.x], vertices[t.y], vertices[t.z]};
      const glm::dvec3 normal = cross(corner[1] - corner[0], corner[2] - corner[0]);
      const double distance = distance_to_triangle(point, corner),
                   own = dot(point - corner[0], normal) / (length(normal) + 1e-300);
      if (distance < least - 1e-6 || (distance < least + 1e-6 && std::abs(own) > std::abs(height)))
        height = own;
      least = std::min(least, distance);
    }
    buried.in_any_piece += least > depth ? 1 : 0;
    buried.under_nearest += least > depth && height < 0 ? 1 : 0;
  }
  return buried;
}

int count_crossings(std::span<const glm::vec3> vertices, std::span<const glm::uvec3> triangles) {
  struct Box {
    glm::vec3 low, high;
    glm::uvec3 triangle;
  };
  std::vector<Box> boxes;
  for (const glm::uvec3& t : triangles) {
    boxes.push_back({glm::min(glm::min(vertices[t.x], vertices[t.y]), vertices[t.z]),
                     glm::max(glm::max(vertices[t.x], vertices[t.y]), vertices[t.z]), t});
  }
  std::sort(boxes.begin(), boxes.end(), [](const Box& a, const Box& b) { return a.low.x < b.low.x; });
  int count = 0;
  for (auto a = boxes.begin(); a != boxes.end(); ++a) {
    for (auto b = a + 1; b != boxes.end() && b->low.x <= a->high.x; ++b) {
      if (b->low.z > a->high.z || a->low.z > b->high.z || b->low.y > a->high.y || a->low.y > b->high.y)
        continue;
      count += edges_through(vertices, a->triangle, b->triangle) +
               edges_through(vertices, b->triangle, a->triangle);
    }
  }
  return count;
}

}  // namespace kinelab::test
