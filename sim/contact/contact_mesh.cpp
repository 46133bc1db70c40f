#include "sim/contact/contact_mesh.hpp"

#include <glm/geometric.hpp>
#include <numeric>

namespace kinelab::sim {

namespace {

// A vertex is thinned if half or more of its edges are short. One sliver is no reason to.
std::vector<float> thinning_of(std::span<const glm::vec3> positions, std::span<const glm::uvec3> triangles,
                               float thickness) {
  struct Edges {
    int count = 0, short_count = 0;
    float short_sum = 0;  // of the shares of the thickness that the short ones have room for
  };
  std::vector<Edges> edges(positions.size());
  for (const glm::uvec3& t : triangles) {
    for (int i = 0; i < 3; ++i) {
      const std::uint32_t a = t[i], b = t[(i + 1) % 3];
      const float share = tolerances.thickness_share * glm::distance(positions[a], positions[b]) / thickness;
      for (Edges* end : {&edges[a], &edges[b]}) {
        ++end->count;
        if (!(share < 0.5F)) continue;
        ++end->short_count;
        end->short_sum += share;
      }
    }
  }
  std::vector<float> thinning;
  for (const Edges& own : edges) {
    const bool is_crowded = own.short_count > 0 && 2 * own.short_count >= own.count;
    thinning.push_back(is_crowded ? own.short_sum / static_cast<float>(own.short_count) : 1);
  }
  if (std::ranges::count(thinning, 1.0F) == std::ssize(thinning)) return {};
  return thinning;
}

}  // namespace

Fans::Fans(std::size_t vertices, std::span<const glm::uvec3> triangles)
    : first(vertices + 1), rims(3 * triangles.size()) {
  for (const glm::uvec3& t : triangles) {
    for (int i = 0; i < 3; ++i) ++first[t[i]];
  }
  std::partial_sum(first.begin(), first.end(), first.begin());
  for (const glm::uvec3& t : triangles) {
    for (int i = 0; i < 3; ++i) rims[--first[t[i]]] = {t[(i + 1) % 3], t[(i + 2) % 3]};
  }
}

ContactMesh::ContactMesh(std::span<const glm::vec3> positions, std::span<const glm::uvec2> segments,
                         std::span<const glm::uvec3> triangles, bool is_collider) {
  surface.add(positions, triangles);
  std::vector<bool> is_in_triangle(positions.size()), is_in_segment(positions.size());
  for (const glm::uvec3& t : triangles)
    is_in_triangle[t.x] = is_in_triangle[t.y] = is_in_triangle[t.z] = true;
  for (const glm::uvec2& segment : segments) is_in_segment[segment.x] = is_in_segment[segment.y] = true;
  std::vector<glm::uvec2> edges(segments.begin(), segments.end());
  std::vector<std::uint32_t> points;
  for (std::uint32_t i = 0; i < positions.size(); ++i) {
    if (is_in_triangle[i]) continue;
    points.push_back(i);
    if (!is_in_segment[i]) edges.emplace_back(i, i);
  }
  std::vector<glm::uvec3> slivers;
  for (const glm::uvec2 edge : edges) slivers.emplace_back(edge.x, edge.y, edge.y);
  add_primitives(is_collider ? slivers : std::span<const glm::uvec3>(), edges, points, surface);
  has_triangles = !triangles.empty();
  if (is_collider) fans = Fans(positions.size(), triangles);
  is_only_points = triangles.empty() && segments.empty();
  is_only_triangles = edges.empty();
  thinning = thinning_of(positions, triangles, surface.thickness);
}

}  // namespace kinelab::sim
