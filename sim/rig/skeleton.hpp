#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kinelab::sim {

// Takes a joint's own space to its parent's: T(origin + translation) · rotation · stretch · T(−origin).
// Any affine map can be written this way.
struct Transform {
  glm::dvec3 translation{0};
  glm::dquat rotation{1, 0, 0, 0};  // of length 1
  glm::dmat3 stretch{1};            // a scale, which may shear or mirror
  glm::dvec3 origin{0};             // the point that the rotation and stretch leave in place

  glm::dmat4 matrix() const;
};

// The stretch that scales along the axes.
glm::dmat3 scaling(glm::dvec3 factors);

struct Joint {
  std::string name;
  int parent = -1;  // an earlier joint, or -1
  Transform rest;
};

// A transform for each joint of a skeleton.
using Pose = std::vector<Transform>;

// One tree of joints or several, each parent before its children.
struct Skeleton {
  std::vector<Joint> joints;

  int size() const { return static_cast<int>(joints.size()); }
  // Gives the new joint's index.
  int add(std::string name, int parent, const Transform& rest = {});
  // The first joint of this name, or -1.
  int find(std::string_view name) const;
  Pose rest_pose() const;
};

// Each joint's matrix to world space: its parent's, times its own transform. `world` is resized to fit.
void forward_kinematics(const Skeleton& skeleton, std::span<const Transform> pose,
                        std::vector<glm::dmat4>& world);

// One step of that, for a caller that poses the joints in an order of its own.
glm::dmat4 world_matrix(int parent, const Transform& local, std::span<const glm::dmat4> world);

// Where a joint's (0, 0, 0) is.
inline glm::dvec3 position_of(const glm::dmat4& world) { return glm::dvec3(world[3]); }

}  // namespace kinelab::sim
