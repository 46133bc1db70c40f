#include "sim/mocap/limb.hpp"

#include <algorithm>

#include "sim/core/error.hpp"
#include "sim/mocap/arguments.hpp"
#include "sim/rig/euler.hpp"

namespace kinelab::sim {

std::vector<Hinge> limb_of(const MotionClip& clip, int joint) {
  require_parents_first(clip.skeleton);
  require_joint(clip.skeleton, joint);
  require_whole(clip);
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
  require_parents_first(skeleton);
  require_joint(skeleton, joint);
  require_pose(skeleton, pose);
  for (const Hinge& hinge : limb) {
    require_joint(skeleton, hinge.joint);
    if (!(std::abs(glm::length(hinge.axis) - 1) < 1e-4))
      throw InputError("a hinge's axis must be of length 1");
  }
  if (!std::isfinite(glm::length(offset))) throw InputError("a joint's offset must be finite");
  if (offset == glm::dvec3(0)) return;
  if (limb.empty()) throw InputError("a limb with no hinges cannot move its joint");
  JacobianIk solver(skeleton, joint, limb);
  const Pose captured = pose;
  const glm::dvec3 target = solver.tip(pose) + offset;
  for (int i = 0; i < 40 && glm::distance(solver.tip(pose), target) > 1e-7 * glm::length(offset); ++i) {
    if (i < 10) solver.prefer(pose, captured, 0.5);
    solver.approach(pose, target);
  }
}

}  // namespace kinelab::sim
