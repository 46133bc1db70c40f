#include "app/scene_file/geometries.hpp"

#include <numbers>

namespace kinelab::app {

namespace {

constexpr float whole_turn = 2 * std::numbers::pi_v<float>;

glm::vec3 unit_or(glm::vec3 vector, glm::vec3 otherwise) {
  return dot(vector, vector) > 1e-30F ? normalize(vector) : otherwise;
}

// Joins two rings of so many points.
void add_band(unsigned ring, unsigned next_ring, unsigned count, std::vector<glm::uvec3>& triangles) {
  for (unsigned i = 0; i < count; ++i) {
    const unsigned after = (i + 1) % count;
    triangles.emplace_back(ring + i, ring + after, next_ring + after);
    triangles.emplace_back(ring + i, next_ring + after, next_ring + i);
  }
}

// The Catmull-Rom spline, at a place counted in points.
glm::vec3 along_curve(std::span<const glm::vec3> points, float place) {
  const std::size_t i = std::min(static_cast<std::size_t>(place), points.size() - 2);
  const glm::vec3 b = points[i], c = points[i + 1];
  const glm::vec3 a = i > 0 ? points[i - 1] : 2.0F * b - c,
                  d = i + 2 < points.size() ? points[i + 2] : 2.0F * c - b;
  const float t = place - static_cast<float>(i);
  return b + t / 2 * (c - a + t * (2.0F * a - 5.0F * b + 4.0F * c - d + t * (3.0F * (b - c) + d - a)));
}

}  // namespace

render::Geometry sphere_geometry(unsigned bands) {
  const unsigned slices = 2 * bands, top = (bands - 1) * slices;
  render::Geometry sphere;
  for (unsigned ring = 1; ring < bands; ++ring) {
    const float down = whole_turn * static_cast<float>(ring) / static_cast<float>(slices);
    for (unsigned i = 0; i < slices; ++i) {
      const float around = whole_turn * static_cast<float>(i) / static_cast<float>(slices);
      sphere.positions.emplace_back(std::sin(down) * std::cos(around), std::cos(down),
                                    std::sin(down) * std::sin(around));
    }
    if (ring > 1) add_band((ring - 2) * slices, (ring - 1) * slices, slices, sphere.triangles);
  }
  sphere.positions.insert(sphere.positions.end(), {{0, 1, 0}, {0, -1, 0}});
  for (unsigned i = 0; i < slices; ++i) {
    sphere.triangles.emplace_back(top, (i + 1) % slices, i);
    sphere.triangles.emplace_back(top + 1, top - slices + i, top - slices + (i + 1) % slices);
  }
  sphere.normals = sphere.positions;
  return sphere;
}

render::Geometry creased_geometry(std::span<const glm::vec3> points, std::span<const glm::uvec3> triangles) {
  constexpr float least_agreement = 0.8F;  // the cosine of 37°
  constexpr std::size_t most_faces = 64;   // that are compared at one point
  std::vector<glm::vec3> areas, normals;
  std::vector<std::vector<unsigned>> faces_at(points.size());
  for (const glm::uvec3 t : triangles) {
    for (int i = 0; i < 3; ++i) faces_at[t[i]].push_back(static_cast<unsigned>(areas.size()));
    areas.push_back(cross(points[t.y] - points[t.x], points[t.z] - points[t.x]));
    normals.push_back(unit_or(areas.back(), {0, 1, 0}));
  }
  render::Geometry result;
  for (unsigned face = 0; face < triangles.size(); ++face) {
    for (int i = 0; i < 3; ++i) {
      const std::vector<unsigned>& around = faces_at[triangles[face][i]];
      glm::vec3 sum(0);
      for (std::size_t k = 0; k < around.size() && around.size() <= most_faces; ++k) {
        if (dot(normals[around[k]], normals[face]) > least_agreement) sum += areas[around[k]];
      }
      result.positions.push_back(points[triangles[face][i]]);
      result.normals.push_back(unit_or(sum, normals[face]));
    }
    result.triangles.emplace_back(3 * face, 3 * face + 1, 3 * face + 2);
  }
  return result;
}

void make_tube(std::span<const glm::vec3> points, float radius, render::Geometry& tube) {
  constexpr unsigned sides = 12;
  const auto segments = static_cast<unsigned>(points.size() - 1);
  const unsigned rings = segments * std::clamp(240 / segments, 1U, 6U);
  const float stride = static_cast<float>(segments) / static_cast<float>(rings);
  glm::vec3 heading(1, 0, 0), side(0, 0, 1);
  for (unsigned ring = 0; ring <= rings; ++ring) {
    const float place = stride * static_cast<float>(ring);
    heading = unit_or(along_curve(points, std::min(place + stride, static_cast<float>(segments))) -
                          along_curve(points, std::max(place - stride, 0.0F)),
                      heading);
    // Each ring turns as little as it can from the one before.
    side = unit_or(side - dot(side, heading) * heading, {heading.z, heading.x, heading.y});
    const glm::vec3 center = along_curve(points, place);
    for (unsigned i = 0; i < sides; ++i) {
      const float angle = whole_turn * static_cast<float>(i) / sides;
      tube.normals.push_back(std::cos(angle) * side + std::sin(angle) * cross(heading, side));
      tube.positions.push_back(center + radius * tube.normals.back());
      tube.colors.emplace_back(
          glm::vec3(0.82F + 0.18F * std::cos(2 * angle - 1.3F * static_cast<float>(ring))), 1);
    }
    if (ring > 0) add_band((ring - 1) * sides, ring * sides, sides, tube.triangles);
  }
}

}  // namespace kinelab::app
