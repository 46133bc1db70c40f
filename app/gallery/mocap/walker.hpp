#pragma once

#include "sim/mocap/motion_clip.hpp"

namespace kinelab::app {

// In centimetres. With no rotations it faces +z, and its arms hang down.
sim::Skeleton walker_skeleton();

// That figure as it walks round a circle and waves. It is made of sine waves, and not captured.
sim::MotionClip walker_clip();

}  // namespace kinelab::app
