#include "sim/rig/fabrik.hpp"

#include <cmath>

#include "sim/core/require.hpp"
#include "sim/rig/aim.hpp"

namespace kinelab::sim {

namespace {

// A vector as long as `bone` toward `wanted`, but within `most_bend` of `neighbour`.
glm::dvec3 placed(glm::dvec3 bone, glm::dvec3 wanted, glm::dvec3 neighbour, double most_bend) {
  if (!(glm::length(wanted) > 1e-12 * glm::length(bone))) return bone;
  if (most_bend < std::numbers::pi) {
    const glm::dquat bend = rotation_between(neighbour, wanted);
    if (glm::angle(bend) > most_bend) wanted = glm::angleAxis(most_bend, glm::axis(bend)) * neighbour;
  }
  return glm::length(bone) * glm::normalize(wanted);
}

}  // namespace

Fabrik::Fabrik(const glm::dmat4& base, std::span<const Transform> bones, glm::dvec3 tip) {
  require(!bones.empty(), "FABRIK needs at least one bone");
  glm::dmat4 world = base;
  for (const Transform& bone : bones) {
    parents_.push_back(world);
    world *= bone.matrix();
    start_.emplace_back(world * glm::dvec4(bone.origin, 1));
  }
  start_.emplace_back(world * glm::dvec4(tip, 1));
  joints_ = start_;
}

void Fabrik::iterate(glm::dvec3 target, double most_bend) {
  require_finite("the target", target);
  require_non_negative("the largest bend", most_bend);
  glm::dvec3 link(0);
  joints_.back() = target;
  for (std::size_t i = joints_.size() - 1; i > 0; --i) {
    link = placed(start_[i - 1] - start_[i], joints_[i - 1] - joints_[i], link, most_bend);
    joints_[i - 1] = joints_[i] + link;
  }
  link = {};
  joints_[0] = start_[0];
  for (std::size_t i = 1; i < joints_.size(); ++i) {
    link = placed(start_[i] - start_[i - 1], joints_[i] - joints_[i - 1], link, most_bend);
    joints_[i] = joints_[i - 1] + link;
  }
}

void Fabrik::pose(std::span<Transform> bones) const {
  require(bones.size() == parents_.size(), "the chain has {} bones, not {}", parents_.size(), bones.size());
  glm::dmat4 parent = parents_[0];
  for (std::size_t i = 0; i < bones.size(); ++i) {
    Transform& bone = bones[i];
    const glm::dmat4 to_parent = glm::inverse(parent);
    if (!std::isfinite(glm::determinant(to_parent))) return;  // the parent is squashed flat
    const glm::dmat3 turn =
        glm::mat3_cast(rotation_between(start_[i + 1] - start_[i], joints_[i + 1] - joints_[i]));
    // The turn as the parent sees it. Under an uneven scale it is no pure rotation, and the rest is a
    // stretch.
    const glm::dmat3 change = glm::dmat3(to_parent) * turn * glm::dmat3(parents_[i]);
    const glm::dmat3 linear = change * glm::mat3_cast(bone.rotation) * bone.stretch;
    bone.rotation = glm::normalize(glm::quat_cast(change) * bone.rotation);
    bone.stretch = glm::transpose(glm::mat3_cast(bone.rotation)) * linear;
    bone.translation = glm::dvec3(to_parent * glm::dvec4(joints_[i], 1)) - bone.origin;
    parent *= bone.matrix();
  }
}

}  // namespace kinelab::sim
