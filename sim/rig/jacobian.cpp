#include "sim/rig/jacobian.hpp"

#include <Eigen/Eigenvalues>

#include "sim/core/require.hpp"
#include "sim/rig/aim.hpp"

namespace kinelab::sim {

namespace {

constexpr double largest_turn = 0.3;  // rad in one step, over all hinges; beyond it the Jacobian misleads

// Jᵀ(JJᵀ)⁻¹·move, through the eigenvectors of JJᵀ, which are J's left singular vectors. A singular value
// below `threshold` times the largest is damped, the more the smaller it is.
std::vector<double> solve(const std::vector<glm::dvec3>& columns, glm::dvec3 move, double threshold) {
  Eigen::Matrix3d gram = Eigen::Matrix3d::Zero();
  for (const glm::dvec3& c : columns)
    gram += Eigen::Vector3d(c.x, c.y, c.z) * Eigen::RowVector3d(c.x, c.y, c.z);
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> eigen(gram);
  const double least = std::max(threshold * threshold * eigen.eigenvalues().maxCoeff(), 1e-200);
  glm::dvec3 pull(0);
  for (int i = 0; i < 3; ++i) {
    const glm::dvec3 direction(eigen.eigenvectors()(0, i), eigen.eigenvectors()(1, i),
                               eigen.eigenvectors()(2, i));
    pull += glm::dot(direction, move) / std::max(eigen.eigenvalues()[i], least) * direction;
  }
  std::vector<double> angles;
  for (const glm::dvec3& column : columns) angles.push_back(glm::dot(column, pull));
  return angles;
}

void require_pose_of(const Skeleton& skeleton, const Pose& pose) {
  require(pose.size() == skeleton.joints.size(), "a pose of {} joints does not fit a skeleton of {}",
          pose.size(), skeleton.joints.size());
}

void shorten(std::vector<double>& angles, double most) {
  Eigen::Map<Eigen::VectorXd> vector(angles.data(), std::ssize(angles));
  if (vector.norm() > most) vector *= most / vector.norm();
}

}  // namespace

glm::dvec3 rotation_vector(const glm::dquat& rotation) {
  const glm::dvec3 axis = std::copysign(1.0, rotation.w) * glm::dvec3(rotation.x, rotation.y, rotation.z);
  const double sine = glm::length(axis);
  return sine > 0 ? 2 * std::atan2(sine, std::abs(rotation.w)) / sine * axis : axis;
}

JacobianIk::JacobianIk(const Skeleton& skeleton, int tip, std::vector<Hinge> hinges)
    : skeleton_(skeleton), tip_(tip), hinges_(std::move(hinges)) {
  require_index("joint", tip, skeleton.joints.size());
  std::vector<bool> carries_tip(skeleton.joints.size());
  for (int joint = tip; joint != -1; joint = skeleton.joints[joint].parent) {
    carries_tip[joint] = true;
    if (const int parent = skeleton.joints[joint].parent; parent != -1)
      require_index("earlier joint", parent, joint);
  }
  for (const auto& [joint, axis] : hinges_) {
    require_index("joint", joint, carries_tip.size());
    require(carries_tip[joint], "a hinge at joint {} cannot move the tip, joint {}", joint, tip);
    require(std::abs(glm::length(axis) - 1) < 1e-3, "a hinge's axis must have length 1");
  }
}

glm::dvec3 JacobianIk::tip(const Pose& pose) {
  forward_kinematics(skeleton_, pose, world_);
  return position_of(world_[tip_]);
}

std::vector<glm::dvec3> JacobianIk::jacobian(const Pose& pose) {
  const glm::dvec3 end = tip(pose);
  std::vector<glm::dvec3> columns;
  for (const auto& [joint, axis] : hinges_) {
    const glm::dvec3 pivot = world_[joint] * glm::dvec4(pose[joint].origin, 1);
    columns.push_back(glm::cross(glm::dmat3(world_[joint]) * axis, end - pivot));
  }
  return columns;
}

void JacobianIk::turn(Pose& pose, std::span<const double> angles) const {
  require_pose_of(skeleton_, pose);
  require(angles.size() == hinges_.size(), "{} angles do not fit {} hinges", angles.size(), hinges_.size());
  for (std::size_t i = 0; i < hinges_.size(); ++i) {
    glm::dquat& rotation = pose[hinges_[i].joint].rotation;
    rotation = glm::normalize(rotation * glm::angleAxis(angles[i], hinges_[i].axis));
  }
}

void JacobianIk::limit(Pose& pose, double most_bend) const {
  if (most_bend >= std::numbers::pi || hinges_.empty()) return;
  for (int child = tip_; skeleton_.joints[child].parent > hinges_[0].joint;
       child = skeleton_.joints[child].parent) {
    glm::dquat& rotation = pose[skeleton_.joints[child].parent].rotation;
    const glm::dquat swing = rotation_between(pose[child].translation, rotation * pose[child].translation);
    if (glm::angle(swing) > most_bend)
      rotation = glm::angleAxis(most_bend - glm::angle(swing), glm::axis(swing)) * rotation;
  }
}

void JacobianIk::approach(Pose& pose, glm::dvec3 target, double most_bend) {
  require_pose_of(skeleton_, pose);
  require_finite("the target", target);
  require_non_negative("the largest bend", most_bend);
  limit(pose, most_bend);
  const glm::dvec3 error = target - tip(pose);
  const std::vector<glm::dvec3> columns = jacobian(pose);
  // Where the step overshoots, as it does at full stretch, more damping turns it toward the steepest descent.
  double most = largest_turn;
  for (double threshold = 0.02; threshold < 100; threshold *= 2.5, most /= 2) {
    std::vector<double> angles = solve(columns, error, threshold);
    shorten(angles, most);
    Pose trial = pose;
    turn(trial, angles);
    limit(trial, most_bend);
    if (!(glm::distance(tip(trial), target) < glm::length(error))) continue;
    pose = std::move(trial);
    return;
  }
}

void JacobianIk::prefer(Pose& pose, const Pose& preferred, double share) {
  require_pose_of(skeleton_, preferred);
  require_finite("the share", share);
  const std::vector<glm::dvec3> columns = jacobian(pose);
  std::vector<double> angles;
  glm::dvec3 move(0);
  for (const auto& [joint, axis] : hinges_) {
    angles.push_back(share * glm::dot(axis, rotation_vector(glm::conjugate(pose[joint].rotation) *
                                                            preferred[joint].rotation)));
    move += angles.back() * columns[angles.size() - 1];
  }
  const std::vector<double> moving_part = solve(columns, move, 1e-6);
  for (std::size_t i = 0; i < angles.size(); ++i) angles[i] -= moving_part[i];
  shorten(angles, largest_turn);
  turn(pose, angles);
}

}  // namespace kinelab::sim
