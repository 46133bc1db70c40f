#pragma once

#include "sim/mocap/motion_clip.hpp"

namespace kinelab::app {

// A figure that walks round a circle and waves, in centimetres. It is made of sine waves, and not captured.
sim::MotionClip walker_clip();

}  // namespace kinelab::app
