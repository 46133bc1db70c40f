#include "render/solids.hpp"

#include <numbers>

namespace kinelab::render::solids {

namespace {

constexpr float pi = std::numbers::pi_v<float>;

// A point of an outline and its normal, each as a distance from the z axis and a z.
struct OutlinePoint {
  glm::vec2 position, normal;
};

Geometry turned(const std::vector<OutlinePoint>& outline, int segments, float first_angle = 0) {
  Geometry geometry;
  for (const OutlinePoint& point : outline) {
    for (int i = 0; i < segments; ++i) {
      const float angle = first_angle + 2 * pi * static_cast<float>(i) / static_cast<float>(segments);
      const glm::vec2 outward(std::cos(angle), std::sin(angle));
      const auto own = static_cast<unsigned>(geometry.positions.size());
      geometry.positions.emplace_back(point.position.x * outward, point.position.y);
      geometry.normals.emplace_back(point.normal.x * outward, point.normal.y);
      if (&point == &outline.back()) continue;
      const unsigned next = own - i + (i + 1) % segments;
      geometry.triangles.emplace_back(own, next, next + segments);
      geometry.triangles.emplace_back(own, next + segments, own + segments);
    }
  }
  return geometry;
}

}  // namespace

Geometry sphere(int segments) {
  std::vector<OutlinePoint> outline;
  for (int i = 0; i <= segments / 2; ++i) {
    const float angle = 2 * pi * static_cast<float>(i) / static_cast<float>(segments);
    const glm::vec2 point(std::sin(angle), -std::cos(angle));
    outline.push_back({point, point});
  }
  return turned(outline, segments);
}

Geometry box() {
  const float corner = std::numbers::sqrt2_v<float>;
  return turned({{{0, -1}}, {{corner, -1}}, {{corner, 1}}, {{0, 1}}}, 4, pi / 4);
}

Geometry rod() {
  return turned({{{0, 0}, {0, -1}},
                 {{1, 0}, {0, -1}},
                 {{1, 0}, {1, 0}},
                 {{1, 1}, {1, 0}},
                 {{1, 1}, {0, 1}},
                 {{0, 1}, {0, 1}}},
                16);
}

Geometry bone() { return turned({{{0, 0}}, {{1, 0.18F}}, {{0.12F, 1}}, {{0, 1}}}, 4); }

}  // namespace kinelab::render::solids
