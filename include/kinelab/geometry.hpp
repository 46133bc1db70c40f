// Places, meshes and shapes. Lengths are in metres and angles in degrees, and y is up.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>
#include <string>

#include "sim/io/obj.hpp"         // TriangleMesh
#include "sim/springs/shape.hpp"  // Shape and Spring, and the functions that make sheets, ropes and blocks

namespace kinelab::sim {

// Where a thing starts. It is scaled, then turned, and then moved.
struct Placement {
  glm::vec3 position{0};
  glm::vec3 rotation{0};  // degrees about the world's x, then y, then z
  glm::vec3 scale{1};     // each above 0

  // Where a point of the thing ends up.
  glm::vec3 apply(glm::vec3 point) const;
  glm::quat orientation() const;
};

// Where a rigid thing is now.
struct RigidPose {
  glm::vec3 position{0};
  glm::quat orientation{1, 0, 0, 0};

  glm::vec3 apply(glm::vec3 point) const { return position + orientation * point; }
};

// The surface of a Wavefront OBJ file, in the file's own coordinates. Polygons are split into triangles, and
// vertices that coincide, as along a seam, become one. Throws InputError with the file and line.
TriangleMesh load_mesh(const std::string& path);

}  // namespace kinelab::sim
