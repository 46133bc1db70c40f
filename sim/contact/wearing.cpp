#include "sim/contact/wearing.hpp"

#include <algorithm>
#include <bit>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <numbers>

#include "sim/core/parallel.hpp"

namespace kinelab::sim {

namespace {

constexpr std::size_t width = Block<3>::size;

glm::mat3 corners_of(const Surface& surface, const Block<3>& block, std::size_t lane) {
  return {surface.rest[block.vertex[0][lane]], surface.rest[block.vertex[1][lane]],
          surface.rest[block.vertex[2][lane]]};
}

glm::vec3 center_of(const glm::mat3& corners) { return corners * glm::vec3(1 / 3.0F); }
glm::vec3 area_of(const glm::mat3& at) { return cross(at[1] - at[0], at[2] - at[0]) / 2.0F; }

// Van Oosterom and Strackee, "The Solid Angle of a Plane Triangle", 1983. It is above 0 from behind.
float solid_angle(const glm::mat3& corners, glm::vec3 point) {
  const glm::vec3 a = corners[0] - point, b = corners[1] - point, c = corners[2] - point;
  const float la = length(a), lb = length(b), lc = length(c);
  return 2 * std::atan2(dot(a, cross(b, c)), la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb);
}

// From far away, a block of triangles looks like one (Barill and others, "Fast Winding Numbers for Soups and
// Clouds", 2018).
struct Patch {
  Patch(const Surface& surface, const Block<3>& triangles)
      : block(&triangles), count(std::popcount(block->used)) {
    for (int lane = 0; lane < count; ++lane) {
      center += center_of(corners_of(surface, *block, lane)) / static_cast<float>(count);
      area += area_of(corners_of(surface, *block, lane));
    }
    for (const auto& corner : block->vertex) {
      for (const std::int32_t vertex : corner)
        far = std::max(far, 1.5F * distance(center, surface.rest[vertex]));
    }
  }

  const Block<3>* block;
  int count;
  glm::vec3 center{0}, area{0};
  float far = 0;  // m
};

float winding_number(const Surface& surface, std::span<const Patch> patches, glm::vec3 point) {
  float sum = 0;
  for (const Patch& patch : patches) {
    const glm::vec3 line = patch.center - point;
    if (const float square = dot(line, line); square > patch.far * patch.far) {
      sum += dot(line, patch.area) / (square * std::sqrt(square));
      continue;
    }
    for (int lane = 0; lane < patch.count; ++lane)
      sum += solid_angle(corners_of(surface, *patch.block, lane), point);
  }
  return sum / (4 * std::numbers::pi_v<float>);
}

// Each vertex takes its largest triangle, whose normal is the steadiest.
std::vector<glm::ivec2> rims_of(const Surface& garment, bool is_inside_out) {
  std::vector<glm::ivec2> rims(garment.rest.size(), glm::ivec2(0));
  std::vector<float> largest(rims.size());
  for (const Block<3>& block : garment.triangles) {
    for (std::size_t i = 0; i < 3 * width; ++i) {
      const std::size_t lane = i / 3;
      const auto corner = [&](std::size_t after) { return block.vertex[(i + after) % 3][lane]; };
      const float area = length(area_of(corners_of(garment, block, lane)));
      if (area <= largest[corner(0)]) continue;
      largest[corner(0)] = area;
      rims[corner(0)] = is_inside_out ? glm::ivec2(corner(2), corner(1)) : glm::ivec2(corner(1), corner(2));
    }
  }
  return rims;
}

}  // namespace

// The number is near 1 inside a tube, falls toward 0 beyond its ends, and is below 0 beside it. Whichever way
// round the garment's triangles go, the inside is where the number is largest.
Wearing::Wearing(const Surface& garment, const Surface& skin) {
  std::vector<Patch> patches;
  for (const Block<3>& block : garment.triangles) patches.emplace_back(garment, block);
  std::vector<float> numbers(width * skin.triangles.size());
  parallel_chunks(numbers.size(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      numbers[i] =
          winding_number(garment, patches, center_of(corners_of(skin, skin.triangles[i / width], i % width)));
  });
  double cubes = 0;
  for (const float number : numbers) cubes += number * number * number;
  for (const float number : numbers) {
    const float inward = cubes < 0 ? -number : number;
    sides.push_back(inward > 0.5F ? Side::covered : inward > 0 ? Side::beyond : Side::outside);
  }
  rims = rims_of(garment, cubes < 0);
}

}  // namespace kinelab::sim
