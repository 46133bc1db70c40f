// Skeletons, inverse kinematics and motion capture.
//
// A Skeleton and a Pose give each joint's place. FABRIK and the Jacobian method bend a chain toward a target.
// A MotionClip is read from BVH or from Acclaim's ASF and AMC, and can be written as BVH.
#pragma once

#include <kinelab/errors.hpp>

#include "sim/io/input_file.hpp"
#include "sim/mocap/acclaim.hpp"
#include "sim/mocap/bvh.hpp"
#include "sim/mocap/motion_clip.hpp"
#include "sim/rig/fabrik.hpp"
#include "sim/rig/jacobian.hpp"
#include "sim/rig/skeleton.hpp"
