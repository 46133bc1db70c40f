#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <optional>

namespace kinelab::sim {

// Two triangles can pass through each other only if a vertex passes through a triangle, or an edge through
// an edge. Either pair has four corners: the vertex and then the triangle's, or one edge's and the other's.
enum class PairKind { vertex_triangle, edge_edge };
using Corners = std::array<glm::dvec3, 4>;

// The shortest line between the two parts of a pair.
struct Closest {
  glm::dvec4 weights;  // of the corners: they sum to 1 over the first part and to −1 over the second
  glm::dvec3 normal;   // from the second part toward the first
  double distance;
};

Closest closest(PairKind kind, const Corners& corners);

// The gap between the two parts along a direction. If it is positive, a plane lies between them.
double gap_along(PairKind kind, const Corners& corners, glm::dvec3 direction);

// As the corners move in straight lines, a moment at which the parts are nearer than `limit`. If there is
// none, they stay at least half that far apart all the way.
std::optional<Closest> first_approach(PairKind kind, const Corners& from, const Corners& to, double limit);
// The same, but if there is none they stay at least `floor` apart, which is less than the limit.
std::optional<Closest> first_approach(PairKind kind, const Corners& from, const Corners& to, double limit,
                                      double floor);

}  // namespace kinelab::sim
