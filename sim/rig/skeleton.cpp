#include "sim/rig/skeleton.hpp"

#include <algorithm>

#include "sim/core/require.hpp"

namespace kinelab::sim {

glm::dmat4 Transform::matrix() const {
  const glm::dmat3 linear = glm::mat3_cast(rotation) * stretch;
  glm::dmat4 result(linear);
  result[3] = glm::dvec4(origin + translation - linear * origin, 1);
  return result;
}

glm::dmat3 scaling(glm::dvec3 factors) { return {factors.x, 0, 0, 0, factors.y, 0, 0, 0, factors.z}; }

int Skeleton::add(std::string name, int parent, const Transform& rest) {
  if (parent != -1) require_index("joint", parent, joints.size());
  joints.push_back({std::move(name), parent, rest});
  return size() - 1;
}

int Skeleton::find(std::string_view name) const {
  const auto found =
      std::find_if(joints.begin(), joints.end(), [&](const Joint& j) { return j.name == name; });
  return found == joints.end() ? -1 : static_cast<int>(found - joints.begin());
}

Pose Skeleton::rest_pose() const {
  Pose pose;
  pose.reserve(joints.size());
  for (const Joint& joint : joints) pose.push_back(joint.rest);
  return pose;
}

glm::dmat4 world_matrix(int parent, const Transform& local, std::span<const glm::dmat4> world) {
  if (parent == -1) return local.matrix();
  require_index("earlier joint", parent, world.size());
  return world[parent] * local.matrix();
}

void forward_kinematics(const Skeleton& skeleton, std::span<const Transform> pose,
                        std::vector<glm::dmat4>& world) {
  require(pose.size() == skeleton.joints.size(), "a pose of {} joints does not fit a skeleton of {}",
          pose.size(), skeleton.joints.size());
  world.resize(skeleton.joints.size());
  for (int j = 0; j < skeleton.size(); ++j)
    world[j] = world_matrix(skeleton.joints[j].parent, pose[j], std::span(world).first(j));
}

}  // namespace kinelab::sim
