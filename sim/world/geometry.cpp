#include <kinelab/geometry.hpp>

#include "sim/core/require.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/obj_surface.hpp"
#include "sim/springs/checks.hpp"
#include "sim/world/body.hpp"

namespace kinelab::sim {

glm::quat Placement::orientation() const { return {glm::dquat(glm::radians(glm::dvec3(rotation)))}; }

glm::vec3 Placement::apply(glm::vec3 point) const {
  return glm::dvec3(position) + glm::dquat(glm::radians(glm::dvec3(rotation))) * glm::dvec3(scale * point);
}

void require_valid(const Placement& placement) {
  require_finite("position and rotation", placement.position, placement.rotation);
  for (int axis = 0; axis < 3; ++axis) require_positive("scale", placement.scale[axis]);
}

TriangleMesh load_mesh(const std::string& path) {
  ObjSurface surface = read_obj_surface(read_file(path), path);
  restore_coordinates(surface);
  return std::move(surface.mesh);
}

}  // namespace kinelab::sim
