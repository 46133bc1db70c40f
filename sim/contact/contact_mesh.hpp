#pragma once

#include <algorithm>
#include <glm/vec2.hpp>

#include "sim/contact/surface.hpp"
#include "sim/contact/tolerances.hpp"

namespace kinelab::sim {

// The triangles round each vertex of a mesh.
struct Fans {
  Fans() = default;
  Fans(std::size_t vertices, std::span<const glm::uvec3> triangles);

  // The two other corners of each.
  std::span<const glm::uvec2> of(std::size_t vertex) const {
    return std::span(rims).subspan(first[vertex], first[vertex + 1] - first[vertex]);
  }

  std::vector<std::uint32_t> first;
  std::vector<glm::uvec2> rims;
};

// The points, segments and triangles by which a thing meets others, arranged for the search. It never
// changes.
//
// Two of them can meet only as a vertex and a triangle, or as two edges. So a point that belongs to no
// segment or triangle is also listed as an edge of no length, and a collider's loose points and segments also
// as triangles of no area, for cloth's vertices to rest on.
struct ContactMesh {
  ContactMesh(std::span<const glm::vec3> positions, std::span<const glm::uvec2> segments,
              std::span<const glm::uvec3> triangles, bool is_collider);

  Surface surface;
  bool has_triangles = false, is_only_points = false, is_only_triangles = false;
  // In a patch of tiny triangles the surface's thickness would reach across hundreds of them. This is the
  // share of it that each vertex keeps; it is empty if all keep the whole.
  std::vector<float> thinning;
  Fans fans;  // of a collider
};

// Of cloth or a chain of particles whose neighbours are typically this far apart, in metres.
inline float thickness_for(float spacing) {
  return std::min(tolerances.thickness_share * spacing, tolerances.most_thickness);
}

// Adds blocks of these triangles, edges and vertices, each once. Their positions are in the surface already.
void add_primitives(std::span<const glm::uvec3> triangles, std::span<const glm::uvec2> segments,
                    std::span<const std::uint32_t> points, Surface& surface);

}  // namespace kinelab::sim
