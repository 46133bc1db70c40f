#pragma once

#include "sim/mocap/motion_clip.hpp"

// Checks on what a caller of the library may have filled in by hand. Each throws InputError.
namespace kinelab::sim {

void require_parents_first(const Skeleton& skeleton);
void require_joint(const Skeleton& skeleton, int joint);
// One finite transform for each joint.
void require_pose(const Skeleton& skeleton, const Pose& pose);
// Each channel has a joint, axes and a column, and the values fill the frames.
void require_whole(const MotionClip& clip);

}  // namespace kinelab::sim
