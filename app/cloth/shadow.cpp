#include "app/cloth/shadow.hpp"

#include <algorithm>

#include "render/draw/mesh.hpp"

namespace kinelab::app {

// The shadow is cut into strips along x. On the middle line of each, every triangle shades one interval.
double shadow_area(std::span<const glm::vec3> positions, std::span<const glm::uvec3> triangles) {
  constexpr int strips = 250;
  render::Bounds bounds;
  for (const glm::uvec3& t : triangles) {
    for (int i = 0; i < 3; ++i) bounds.add(positions[t[i]]);
  }
  const double width = (static_cast<double>(bounds.high.z) - bounds.low.z) / strips;
  if (bounds.empty() || !std::isnormal(width)) return 0;
  // Each line is at a whole number.
  const auto place = [&](glm::dvec3 point) { return (point.z - bounds.low.z) / width - 0.5; };
  std::vector<std::vector<std::pair<double, double>>> intervals(strips);
  for (const glm::uvec3& t : triangles) {
    std::array<glm::dvec3, 3> corners{positions[t.x], positions[t.y], positions[t.z]};
    std::ranges::sort(corners, {}, place);
    const auto [first, middle, last] = corners;
    for (int line = static_cast<int>(std::ceil(place(first))); line < place(last); ++line) {
      const auto crossing = [&](glm::dvec3 from, glm::dvec3 to) {
        return glm::mix(from.x, to.x, (line - place(from)) / (place(to) - place(from)));
      };
      intervals.at(line).emplace_back(std::minmax(
          {crossing(first, last), line < place(middle) ? crossing(first, middle) : crossing(middle, last)}));
    }
  }
  double length = 0;
  for (std::vector<std::pair<double, double>>& line : intervals) {
    std::ranges::sort(line);
    double reached = bounds.low.x;
    for (const auto& [from, to] : line) {
      length += std::max(to - std::max(from, reached), 0.0);
      reached = std::max(reached, to);
    }
  }
  return length * width;
}

double drape_coefficient(std::span<const glm::vec3> rest, std::span<const glm::vec3> positions,
                         std::span<const glm::uvec3> triangles, const std::vector<bool>& is_held) {
  std::vector<glm::uvec3> held;
  double free_area = 0;
  for (const glm::uvec3& t : triangles) {
    if (is_held[t.x] && is_held[t.y] && is_held[t.z]) {
      held.push_back(t);
    } else {
      free_area += length(cross(glm::dvec3(rest[t.y] - rest[t.x]), glm::dvec3(rest[t.z] - rest[t.x]))) / 2;
    }
  }
  return free_area > 0 ? (shadow_area(positions, triangles) - shadow_area(positions, held)) / free_area : 1;
}

}  // namespace kinelab::app
