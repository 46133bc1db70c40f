#include "sim/skin/surface_net.hpp"

namespace kinelab::sim {

namespace {

glm::vec3 normal_at(const std::function<float(glm::vec3)>& distance, glm::vec3 point, float step) {
  const glm::mat3 axes(step);
  glm::vec3 slope;
  for (int axis = 0; axis < 3; ++axis)
    slope[axis] = distance(point + axes[axis]) - distance(point - axes[axis]);
  return glm::normalize(slope + 1e-12F);
}

}  // namespace

void add_surface_net(const std::function<float(glm::vec3)>& distance, glm::vec3 low, glm::vec3 high,
                     float cell, Character::Part& part) {
  const glm::ivec3 size = (high - low) / cell + 2.0F;
  const glm::ivec3 strides(1, size.x, size.x * size.y);
  const auto corner = [&](int i) { return glm::ivec3(i % size.x, i / size.x % size.y, i / strides.z); };
  std::vector<bool> is_inside;
  // A point that is far from the surface speaks for those after it.
  for (float clearance = 0; std::ssize(is_inside) < strides.z * size.z; clearance -= cell) {
    const glm::ivec3 at = corner(static_cast<int>(is_inside.size()));
    if (clearance < 2 * cell || at.x == 0) clearance = distance(low + cell * glm::vec3(at));
    is_inside.push_back(clearance < 0);
  }

  std::vector<int> vertices(is_inside.size(), -1);
  const auto vertex = [&](int i) {
    if (vertices[i] >= 0) return vertices[i];
    glm::vec3 point = low + cell * (glm::vec3(corner(i)) + 0.5F);
    for (int round = 0; round < 2; ++round) point -= distance(point) * normal_at(distance, point, cell / 2);
    part.positions.push_back(point);
    part.normals.push_back(normal_at(distance, point, cell / 2));
    return vertices[i] = static_cast<int>(part.positions.size()) - 1;
  };
  for (int i = strides.z + strides.y; i + strides.z < std::ssize(is_inside); ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      if (is_inside[i] == is_inside[i + strides[axis]]) continue;
      const int u = strides[(axis + (is_inside[i] ? 1 : 2)) % 3];
      const int v = strides[(axis + (is_inside[i] ? 2 : 1)) % 3];
      const std::array quad{vertex(i), vertex(i - u), vertex(i - u - v), vertex(i - v)};
      part.triangles.emplace_back(quad[0], quad[1], quad[2]);
      part.triangles.emplace_back(quad[0], quad[2], quad[3]);
    }
  }
}

}  // namespace kinelab::sim
