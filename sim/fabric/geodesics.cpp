// Dijkstra's search, in which a way may also cross a triangle (Novotni and Klein, "Computing Geodesic
// Distances on Triangular Meshes", 2002).
#include "sim/fabric/geodesics.hpp"

#include <queue>

#include "sim/contact/contact_mesh.hpp"

namespace kinelab::sim {

namespace {

// The source is laid into the triangle's plane, at its distances from a and b, on the far side from c. The
// way to c is straight from there if it passes between them, and else it goes by a.
double length_across(glm::dvec3 a, double to_a, glm::dvec3 b, double to_b, glm::dvec3 c) {
  const double base = distance(a, b), by_a = to_a + distance(a, c);
  const glm::dvec3 along = (b - a) / base;
  const glm::dvec2 target(dot(c - a, along), length(cross(c - a, along)));
  const double x = (to_a * to_a - to_b * to_b + base * base) / (2 * base);
  if (std::abs(x) > to_a) return by_a;
  const glm::dvec2 source(x, -std::sqrt(to_a * to_a - x * x));
  const double crossing = x + (target.x - x) * source.y / (source.y - target.y);
  return crossing >= 0 && crossing <= base ? distance(source, target) : by_a;
}

}  // namespace

std::vector<Geodesic> geodesics_from(const FabricMesh& mesh, std::span<const std::uint32_t> sources) {
  std::vector<Geodesic> ways(mesh.rest.size());
  std::vector<glm::uvec3> corners;
  for (const FabricMesh::Triangle& triangle : mesh.triangles) corners.push_back(triangle.corner);
  const Fans fans(ways.size(), corners);
  using Reached = std::pair<float, std::uint32_t>;
  std::priority_queue<Reached, std::vector<Reached>, std::greater<>> front;
  // Behind an obtuse triangle a particle may be reached again, by a shorter way.
  const auto reach = [&](std::uint32_t particle, std::uint32_t source, double length) {
    length = std::max<double>(length, glm::distance(mesh.rest[particle], mesh.rest[sources[source]]));
    if (!(length < 0.9999 * ways[particle].length)) return;
    ways[particle] = {source, static_cast<float>(length)};
    front.emplace(ways[particle].length, particle);
  };
  for (std::uint32_t i = 0; i < sources.size(); ++i) reach(sources[i], i, 0);
  while (!front.empty()) {
    const auto [length, a] = front.top();
    front.pop();
    if (length > ways[a].length) continue;
    const std::uint32_t source = ways[a].source;
    for (const glm::uvec2 rim : fans.of(a)) {
      for (const auto& [b, c] : {std::pair(rim.x, rim.y), std::pair(rim.y, rim.x)}) {
        const double to_b = ways[b].source == source ? ways[b].length : Geodesic().length;
        reach(c, source, length_across(mesh.rest[a], length, mesh.rest[b], to_b, mesh.rest[c]));
      }
    }
  }
  return ways;
}

}  // namespace kinelab::sim
