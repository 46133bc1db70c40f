#include "sim/mocap/arguments.hpp"

#include <fmt/core.h>

#include "sim/core/error.hpp"

namespace kinelab::sim {

void require_parents_first(const Skeleton& skeleton) {
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    const int parent = skeleton.joints[joint].parent;
    if (parent < -1 || parent >= joint)
      throw InputError(fmt::format("joint {} has the parent {}, which is no earlier joint", joint, parent));
  }
}

void require_joint(const Skeleton& skeleton, int joint) {
  if (joint < 0 || joint >= skeleton.size())
    throw InputError(fmt::format("there is no joint {}; the skeleton has {}", joint, skeleton.size()));
}

void require_pose(const Skeleton& skeleton, const Pose& pose) {
  if (pose.size() != skeleton.joints.size())
    throw InputError(
        fmt::format("the pose has {} joints, and the skeleton {}", pose.size(), skeleton.size()));
  for (const Transform& joint : pose) {
    if (!std::isfinite(glm::length(joint.translation + joint.origin) + glm::length(joint.rotation)))
      throw InputError("the pose has a number that is not finite");
  }
}

void require_whole(const MotionClip& clip) {
  using Kind = MotionClip::Channel::Kind;
  for (const MotionClip::Channel& channel : clip.channels) {
    require_joint(clip.skeleton, channel.joint);
    if (channel.joint >= std::ssize(clip.axes))
      throw InputError(fmt::format("the clip has no axes for joint {}", channel.joint));
    if (channel.column < 0 || channel.column >= std::ssize(clip.channels) || channel.kind < Kind::tx ||
        channel.kind > Kind::length)
      throw InputError(fmt::format("a channel of joint {} has a column or kind out of range", channel.joint));
  }
  if (clip.frames < 0 || std::ssize(clip.values) != clip.frames * std::ssize(clip.channels)) {
    throw InputError(fmt::format("the clip has {} values for {} frames of {} channels", clip.values.size(),
                                 clip.frames, clip.channels.size()));
  }
}

}  // namespace kinelab::sim
