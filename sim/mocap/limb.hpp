#pragma once

#include "sim/mocap/motion_clip.hpp"
#include "sim/rig/jacobian.hpp"

namespace kinelab::sim {

// The rotations that move a joint without moving the rest of the body: those from it up to where another long
// branch leaves, such as the chest or the hips. Fingers and toes do not count as long.
std::vector<Hinge> limb_of(const MotionClip& clip, int joint);

// Moves the joint by `offset` in world space, or as near as the limb reaches, and keeps the limb as near to
// the pose it had as that allows.
void displace(const Skeleton& skeleton, int joint, const std::vector<Hinge>& limb, glm::dvec3 offset,
              Pose& pose);

}  // namespace kinelab::sim
