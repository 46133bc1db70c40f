#include "sim/contact/surface.hpp"

#include <algorithm>
#include <bit>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "sim/contact/contact_mesh.hpp"
#include "sim/core/require.hpp"

namespace kinelab::sim {

namespace {

template <int corners>
using Primitive = std::array<std::int32_t, corners>;

// Halves the primitives across their longest side until each part fills a block. Every first half has a
// power of two of them, so aligned runs of blocks are compact.
template <int corners>
void add_blocks(std::span<Primitive<corners>> primitives, std::span<const glm::vec3> positions,
                std::vector<Block<corners>>& blocks) {
  if (primitives.empty()) return;
  const auto center = [&](const Primitive<corners>& primitive) {
    glm::vec3 sum(0);
    for (const std::int32_t vertex : primitive) sum += positions[vertex];
    return sum;
  };
  glm::vec3 low = center(primitives[0]);
  glm::vec3 high = low;
  for (const auto& primitive : primitives) {
    low = glm::min(low, center(primitive));
    high = glm::max(high, center(primitive));
  }
  const glm::vec3 extent = high - low;
  const int axis = extent.x >= std::max(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
  const std::size_t half = std::bit_floor(primitives.size() - 1);
  std::nth_element(primitives.begin(), primitives.begin() + half, primitives.end(),
                   [&](const auto& a, const auto& b) {
                     return std::pair(center(a)[axis], a) < std::pair(center(b)[axis], b);
                   });
  if (primitives.size() > Block<corners>::size) {
    add_blocks<corners>(primitives.first(half), positions, blocks);
    add_blocks<corners>(primitives.subspan(half), positions, blocks);
    return;
  }
  Block<corners>& block = blocks.emplace_back();
  block.used = (1U << primitives.size()) - 1;
  for (std::size_t lane = 0; lane < Block<corners>::size; ++lane) {
    for (int c = 0; c < corners; ++c)
      block.vertex[c][lane] = primitives[lane < primitives.size() ? lane : 0][c];
  }
}

template <class T>
void remove_repeats(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace

void add_primitives(std::span<const glm::uvec3> triangles, std::span<const glm::uvec2> segments,
                    std::span<const std::uint32_t> points, Surface& surface) {
  std::vector<Primitive<1>> vertices;
  std::vector<Primitive<2>> edges;
  for (const glm::ivec2 segment : segments)
    edges.push_back({std::min(segment.x, segment.y), std::max(segment.x, segment.y)});
  for (const std::uint32_t point : points) vertices.push_back({static_cast<std::int32_t>(point)});
  std::vector<Primitive<3>> faces;
  for (const glm::ivec3 t : triangles) faces.push_back({t.x, t.y, t.z});
  remove_repeats(vertices);
  remove_repeats(edges);
  add_blocks<1>(vertices, surface.rest, surface.vertices);
  add_blocks<2>(edges, surface.rest, surface.edges);
  add_blocks<3>(faces, surface.rest, surface.triangles);
}

void Surface::add(std::span<const glm::vec3> positions, std::span<const glm::uvec3> mesh_triangles) {
  for (const glm::vec3& position : positions) require_finite("a vertex", position);
  for (const glm::uvec3& t : mesh_triangles)
    require_index("vertex", std::max({t.x, t.y, t.z}), positions.size());
  const auto first = static_cast<std::uint32_t>(rest.size());
  rest.insert(rest.end(), positions.begin(), positions.end());
  std::vector<std::uint32_t> corners;
  std::vector<glm::uvec2> sides;
  std::vector<glm::uvec3> faces;
  std::vector<float> heights;
  for (const glm::uvec3& triangle : mesh_triangles) {
    const glm::ivec3 t = triangle + first;
    faces.emplace_back(t);
    float longest = 1e-30F;
    for (int i = 0; i < 3; ++i) {
      const std::int32_t next = t[(i + 1) % 3];
      corners.push_back(t[i]);
      sides.emplace_back(t[i], next);
      longest = std::max(longest, glm::distance(rest[t[i]], rest[next]));
    }
    heights.push_back(glm::length(glm::cross(rest[t[1]] - rest[t[0]], rest[t[2]] - rest[t[0]])) / longest);
  }
  add_primitives(faces, sides, corners, *this);
  if (first > 0 || heights.empty()) return;

  // A triangle's least height is how near a vertex comes to a neighbour that does not share it.
  std::sort(heights.begin(), heights.end());
  const float typical = heights[heights.size() / 2];
  thickness = thickness_for(typical);
  has_tight_spots = heights[0] < 0.9F * typical;
}

}  // namespace kinelab::sim
