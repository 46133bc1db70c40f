#include "sim/rig/two_bone.hpp"

#include <algorithm>

#include "sim/rig/turns.hpp"

namespace kinelab::sim {

// |upper + R(θ) lower|², with R(θ) written out by Rodrigues' formula.
TwoBoneIk::TwoBoneIk(glm::dvec3 upper, glm::dvec3 lower, glm::dvec3 hinge)
    : upper_(upper), lower_(lower), hinge_(hinge) {
  const double with_cosine = 2 * glm::dot(upper, across(lower, hinge));
  const double with_sine = 2 * glm::dot(upper, glm::cross(hinge, lower));
  mean_ =
      glm::dot(upper, upper) + glm::dot(lower, lower) + 2 * glm::dot(upper, hinge) * glm::dot(lower, hinge);
  swing_ = std::hypot(with_cosine, with_sine);
  straight_ = std::atan2(with_sine, with_cosine);
}

double TwoBoneIk::reach() const { return std::sqrt(mean_ + swing_); }

double TwoBoneIk::bend_for(glm::dvec3 target) const {
  const double cosine = swing_ > 0 ? (glm::dot(target, target) - mean_) / swing_ : 1;
  return straight_ + std::acos(std::clamp(cosine, -1.0, 1.0));
}

TwoBoneIk::Turns TwoBoneIk::aim_at(glm::dvec3 target, double angle) const {
  const glm::dquat bend = glm::angleAxis(angle, hinge_);
  const glm::dquat aim = rotation_between(upper_ + bend * lower_, target);
  return {aim, aim * bend};
}

}  // namespace kinelab::sim
