#pragma once

#include <optional>

#include "sim/mocap/motion_clip.hpp"

// How a clip's figure stands, found from the skeleton's shape and motion and never from its names.
namespace kinelab::sim {

using JointPlaces = std::vector<glm::dvec3>;

// Where the joints are in up to 64 frames, evenly spread over the clip.
std::vector<JointPlaces> sample_places(const MotionClip& clip);

// The joint that the body hangs from. Any before it only mark the world's origin or a place on the floor.
int find_hips(const MotionClip& clip);

struct Legs {
  int fork, left_foot, right_foot;
};

// The upward axis, such as "z" or "-y", from some poses and the rest pose. Joints before `hips` play no part.
std::string_view guess_up(std::span<const JointPlaces> samples, const JointPlaces& rest, int hips,
                          const std::optional<Legs>& legs);
std::string_view guess_up(const MotionClip& clip);

}  // namespace kinelab::sim
