#pragma once

#include "sim/mocap/motion_clip.hpp"

// How a clip's figure stands, found from the skeleton's shape and motion and never from its names.
namespace kinelab::app {

using JointPlaces = std::vector<glm::dvec3>;

// Where the joints are in up to 64 frames, evenly spread over the clip.
std::vector<JointPlaces> sample_places(const sim::MotionClip& clip);

// The joint that the body hangs from. Any before it only mark the world's origin or a place on the floor.
int find_hips(const sim::MotionClip& clip);

// A value of the parameter `up`.
std::string_view guess_up(const sim::MotionClip& clip);

}  // namespace kinelab::app
