#pragma once

#include "sim/retarget/humanoid.hpp"

// Rigs agree neither on their joints' axes nor on their rest pose. So retargeting gives each bone axes of its
// own, from the body's shape, and works in standing space: x is to the figure's left, y up and z forward.
namespace kinelab::sim {

// The rotation from standing space to the space of `places`, in which the figure stands. It is squared up to
// the axes if it nearly is so, since the slight lean of a rest pose belongs to the figure.
glm::dquat standing_frame(const Humanoid& body, std::span<const glm::dvec3> places);
// The same for any pose, with y along the trunk.
glm::dquat trunk_frame(const Humanoid& body, std::span<const glm::dvec3> places);

// The cross product of the directions of a limb's two bones, which lies along its elbow's or knee's hinge.
glm::dvec3 bend_of(const Humanoid& body, const LimbBones& limb, int side, std::span<const glm::dvec3> places);

// Each bone's axes, with `places` in standing space. Those of a limb, a hand or a finger have x along the
// bone and y along the hinge that it bends on. A foot's z points to its toes. The rest have the body's own.
// `bends` has, for each upper arm and thigh, what bend_of() gives on average.
PerRole<glm::dquat> bone_frames(const Humanoid& body, std::span<const glm::dvec3> places,
                                const PerRole<glm::dvec3>& bends);

}  // namespace kinelab::sim
