// Each collider shape is one function. Contact needs nothing more.
#include <algorithm>
#include <kinelab/colliders.hpp>

#include "sim/core/require.hpp"
#include "sim/springs/checks.hpp"

namespace kinelab::sim {

ColliderShape sphere_collider(float radius) {
  require_positive("radius", radius);
  return {.points = {glm::vec3(0)}, .radius = radius};
}

ColliderShape capsule_collider(glm::vec3 from, glm::vec3 to, float radius) {
  require_positive("radius", radius);
  require_finite("a capsule's ends", from, to);
  return {.points = {from, to}, .segments = {{0, 1}}, .radius = radius};
}

ColliderShape box_collider(glm::vec3 size) {
  for (int axis = 0; axis < 3; ++axis) require_positive("size", size[axis]);
  const float rounding = std::min({1e-3F, size.x / 10, size.y / 10, size.z / 10});
  const glm::vec3 inner = size - 2 * rounding;
  const Shape block = block_shape(glm::ivec3(2), -inner / 2.0F, inner);
  return {.points = block.positions, .triangles = block.triangles, .radius = rounding};
}

ColliderShape mesh_collider(TriangleMesh mesh) {
  require(!mesh.triangles.empty(), "a mesh needs at least one triangle");
  return {.points = std::move(mesh.positions), .triangles = std::move(mesh.triangles)};
}

}  // namespace kinelab::sim
