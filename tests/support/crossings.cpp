#include "tests/support/crossings.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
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

}  // namespace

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
