#include "sim/rig/aim.hpp"

#include <algorithm>
#include <cmath>

#include "sim/core/require.hpp"

namespace kinelab::sim {

namespace {

constexpr double tiny = 1e-12;

glm::dvec3 pivot_of(const Transform& bone) { return bone.origin + bone.translation; }

}  // namespace

glm::dquat rotation_between(glm::dvec3 from, glm::dvec3 to) {
  const double lengths = glm::length(from) * glm::length(to);
  if (!(lengths > tiny * tiny && std::isfinite(lengths))) return {1, 0, 0, 0};
  const glm::dvec3 normal = glm::cross(from, to) / lengths;
  const double cosine = glm::dot(from, to) / lengths;
  if (glm::length(normal) > 1e-9)
    return glm::angleAxis(std::atan2(glm::length(normal), cosine), glm::normalize(normal));
  if (cosine > 0) return glm::normalize(glm::dquat(1, normal / 2.0));
  // Straight behind: any half turn across the direction is as small as any other.
  const bool is_along_y = std::abs(from.y) > 0.9 * glm::length(from);
  return {0, glm::normalize(glm::cross(from, is_along_y ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0)))};
}

void track(Transform& bone, double length, glm::dvec3 target) {
  require_finite("a bone's length and target", length, target);
  const glm::dvec3 to_tip = bone.rotation * (bone.stretch * (glm::dvec3(0, 0, length) - bone.origin));
  bone.rotation = glm::normalize(rotation_between(to_tip, target - pivot_of(bone)) * bone.rotation);
}

void track_roll(Transform& bone, double length, glm::dvec3 target, glm::dvec3 axis, glm::dvec3 up) {
  require_finite("the roll's axis and point", axis, up);
  track(bone, length, target);
  if (!(glm::distance(target, pivot_of(bone)) > tiny)) return;
  const glm::dvec3 forward = glm::normalize(target - pivot_of(bone));
  const glm::dvec3 present = glm::cross(forward, bone.rotation * (bone.stretch * axis));
  const glm::dvec3 wanted = glm::cross(forward, up - pivot_of(bone));
  if (!(glm::length(wanted) > tiny * glm::distance(up, pivot_of(bone)))) return;
  const double roll = std::atan2(glm::dot(glm::cross(present, wanted), forward), glm::dot(present, wanted));
  if (std::isfinite(roll)) bone.rotation = glm::angleAxis(roll, forward) * bone.rotation;
}

void track_scale(Transform& bone, double length, glm::dvec3 target, bool keeps_volume) {
  require_finite("a bone's length and target", length, target);
  constexpr double least_ratio = 1e-6;
  const glm::dvec3 along = bone.stretch * glm::dvec3(0, 0, length - bone.origin.z);
  const glm::dvec3 across = bone.stretch * glm::dvec3(-bone.origin.x, -bone.origin.y, 0);
  const double distance = glm::distance(target, pivot_of(bone));
  double ratio = 1;
  double girth = 1;
  // |girth·across + ratio·along| = distance. Only a pivot off the bone's axis needs more than one round.
  for (int round = 0; round < (keeps_volume && across != glm::dvec3(0) ? 50 : 1); ++round) {
    const double a = glm::dot(along, along);
    const double b = girth * glm::dot(along, across);
    const double c = girth * girth * glm::dot(across, across) - distance * distance;
    const double root = (std::sqrt(std::max(b * b - a * c, 0.0)) - b) / a;
    if (!std::isfinite(root)) break;
    ratio = std::max(root, least_ratio);
    if (keeps_volume) girth = 1 / std::sqrt(ratio);
  }
  bone.stretch = bone.stretch * scaling({girth, girth, ratio});
  track(bone, length, target);
}

}  // namespace kinelab::sim
