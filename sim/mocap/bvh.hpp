#pragma once

#include <functional>

#include "sim/mocap/motion_clip.hpp"

namespace kinelab::sim {

// Reads a Biovision hierarchy. Position channels replace a joint's OFFSET, and rotations are multiplied in
// the order that CHANNELS lists. Throws InputError with the file and line.
MotionClip read_bvh(std::string_view text, const std::string& file_name);

// A BVH file of these poses. Each joint keeps its name and lies at the point that it turns about, which for
// an Acclaim bone is its near end. Throws InputError for what BVH cannot hold, such as two joints of one
// name.
std::string write_bvh(const Skeleton& skeleton, int frames, double rate,
                      const std::function<Pose(int frame)>& pose_of);

}  // namespace kinelab::sim
