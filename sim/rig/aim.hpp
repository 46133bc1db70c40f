#pragma once

#include "sim/rig/skeleton.hpp"

// Constraints on a bone that runs from (0, 0, 0) to (0, 0, length) in its own space. It aims from its pivot,
// origin + translation. Points are in the parent's space, and every result is finite.
namespace kinelab::sim {

// The smallest rotation that turns one direction into another; none if either has no length.
glm::dquat rotation_between(glm::dvec3 from, glm::dvec3 to);

// Adds the smallest rotation that points the tip at the target.
void track(Transform& bone, double length, glm::dvec3 target);
// Then rolls the bone so that `axis`, in its own space, is as near to the point `up` as it can be.
void track_roll(Transform& bone, double length, glm::dvec3 target, glm::dvec3 axis, glm::dvec3 up);
// Scales the bone's z by r so that the tip lands on the target; to keep the volume, x and y by 1/√r too.
void track_scale(Transform& bone, double length, glm::dvec3 target, bool keeps_volume);

}  // namespace kinelab::sim
