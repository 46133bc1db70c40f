#include "sim/mocap/limb.hpp"

#include <algorithm>

#include "sim/rig/euler.hpp"

namespace kinelab::sim {

std::vector<Hinge> limb_of(const MotionClip& clip, int joint) {
  const std::vector<Joint>& joints = clip.skeleton.joints;
  // Of each joint's own bone and the longest line of bones below it.
  std::vector<double> lengths(joints.size());
  double longest = 0;
  for (int j = clip.skeleton.size() - 1; j >= 0; --j) {
    if (joints[j].parent < 0) continue;
    longest = std::max(longest, lengths[j]);
    lengths[j] += glm::length(joints[j].rest.translation);
    lengths[joints[j].parent] = std::max(lengths[joints[j].parent], lengths[j]);
  }
  std::vector<bool> is_in_limb(joints.size());
  for (int j = joint; joints[j].parent >= 0; j = joints[j].parent) {
    is_in_limb[j] = true;
    bool has_long_sibling = false;
    for (int other = 0; other < clip.skeleton.size(); ++other)
      has_long_sibling |=
          other != j && joints[other].parent == joints[j].parent && lengths[other] > 0.25 * longest;
    if (has_long_sibling) break;
  }
  std::vector<Hinge> hinges;
  for (const MotionClip::Channel& channel : clip.channels) {
    if (channel.turns() && is_in_limb[channel.joint])
      hinges.push_back({channel.joint, clip.axes[channel.joint] * unit_axis(channel.axis())});
  }
  return hinges;
}

void displace(const Skeleton& skeleton, int joint, const std::vector<Hinge>& limb, glm::dvec3 offset,
              Pose& pose) {
  JacobianIk solver(skeleton, joint, limb);
  const Pose captured = pose;
  const glm::dvec3 target = solver.tip(pose) + offset;
  for (int i = 0; i < 40 && glm::distance(solver.tip(pose), target) > 1e-7 * glm::length(offset); ++i) {
    if (i < 10) solver.prefer(pose, captured, 0.5);
    solver.approach(pose, target);
  }
}

}  // namespace kinelab::sim
