#include "sim/retarget/bone_frames.hpp"

#include "sim/rig/turns.hpp"

namespace kinelab::sim {

namespace {

glm::dvec3 squared_up(glm::dvec3 direction) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(direction[axis]) < std::cos(glm::radians(20.0))) continue;
    glm::dvec3 along_axis(0);
    along_axis[axis] = glm::sign(direction[axis]);
    return along_axis;
  }
  return direction;
}

glm::dvec3 leftward(const Humanoid& body, std::span<const glm::dvec3> places) {
  return direction_of(places[body.cast(Bone::thigh, 0)] - places[body.cast(Bone::thigh, 1)]);
}

// Between two angles in degrees, from 0 to 1.
double rising(double from, double to, double radians) {
  return glm::smoothstep(from, to, glm::degrees(radians));
}

// A straight limb does not show its hinge. In a T-pose elbows bend forward and knees back, and a limb is
// taken to have swung from there by the shortest way. A clear bend that says otherwise is believed.
glm::dquat upper_frame(glm::dvec3 upper, glm::dvec3 lower, glm::dvec3 bend, const LimbBones& limb, int side) {
  const double left = side == 0 ? 1 : -1;
  const bool is_arm = limb == arm_bones;
  const glm::dquat in_t_pose =
      is_arm ? frame_along({left, 0, 0}, {0, -left, 0}) : frame_along({0, -1, 0}, {1, 0, 0});
  const glm::dquat usual = rotation_between(in_t_pose * glm::dvec3(1, 0, 0), upper) * in_t_pose;
  const glm::dquat seen = frame_along(upper, bend);
  const double disagreement = glm::length(rotation_vector(seen * glm::conjugate(usual)));
  const double belief = rising(8, 18, std::asin(std::min(glm::length(bend), 1.0))) *
                        std::max(rising(35, 60, disagreement), rising(20, 40, angle_between(upper, lower)));
  return glm::slerp(usual, seen, belief);
}

// The knuckles show which way a hand faces. Without them it carries on from the forearm, with its thumb on
// the side that the elbow bends to, unless the thumb is plainly elsewhere.
glm::dquat hand_frame(const Cast& cast, int side, std::span<const glm::dvec3> places,
                      const glm::dquat& forearm) {
  const glm::dvec3 wrist = places[cast(Bone::hand, side)];
  std::vector<glm::dvec3> knuckles;
  for (int finger = 1; finger < fingers_of_a_hand; ++finger) {
    if (const int joint = cast(finger_bone(finger, 0), side); joint >= 0)
      knuckles.push_back(places[joint] - wrist);
  }
  if (knuckles.size() >= 3) {
    const glm::dvec3 along = knuckles[1];
    const glm::dvec3 hinge = glm::cross(along, knuckles.front() - knuckles.back());
    if (glm::length(hinge) > 0.1 * glm::dot(along, along)) return frame_along(along, hinge);
  }
  const int thumb = std::max(cast(finger_bone(0, 0), side), cast(finger_bone(0, 1), side));
  if (thumb < 0) return forearm;
  const glm::dvec3 along = forearm * glm::dvec3(1, 0, 0), to_thumb = places[thumb] - wrist;
  if (glm::length(across(to_thumb, along)) <= 0.2 * glm::length(to_thumb)) return forearm;
  const glm::dquat by_thumb = frame_along(along, glm::cross(along, to_thumb));
  return glm::slerp(forearm, by_thumb,
                    rising(55, 75, glm::length(rotation_vector(by_thumb * glm::conjugate(forearm)))));
}

// A thumb is set so differently in each hand that it keeps the hand's axes, and so its own rest pose.
void frame_fingers(const Cast& cast, int side, std::span<const glm::dvec3> places,
                   PerRole<glm::dquat>& frames) {
  for (int finger = 0; finger < fingers_of_a_hand; ++finger) {
    glm::dquat frame = frames(Bone::hand, side);
    for (int bone = 0; bone < bones_of_a_finger; ++bone) {
      const int joint = cast(finger_bone(finger, bone), side);
      const int next = bone + 1 < bones_of_a_finger ? cast(finger_bone(finger, bone + 1), side) : -1;
      if (finger > 0 && joint >= 0 && next >= 0)
        frame = rotation_between(frame * glm::dvec3(1, 0, 0), places[next] - places[joint]) * frame;
      frames(finger_bone(finger, bone), side) = frame;
    }
  }
}

}  // namespace

glm::dquat standing_frame(const Humanoid& body, std::span<const glm::dvec3> places) {
  const glm::dvec3 up =
      squared_up(direction_of(body.middle(Bone::upper_arm, places) - body.middle(Bone::foot, places)));
  return frame_along(across(squared_up(leftward(body, places)), up), up);
}

glm::dquat trunk_frame(const Humanoid& body, std::span<const glm::dvec3> places) {
  return frame_along(leftward(body, places),
                     body.middle(Bone::upper_arm, places) - body.middle(Bone::thigh, places));
}

glm::dvec3 bend_of(const Humanoid& body, const LimbBones& limb, int side,
                   std::span<const glm::dvec3> places) {
  const auto at = [&](int joint) { return places[body.cast(limb[joint], side)]; };
  return glm::cross(direction_of(at(1) - at(0)), direction_of(at(2) - at(1)));
}

PerRole<glm::dquat> bone_frames(const Humanoid& body, std::span<const glm::dvec3> places,
                                const PerRole<glm::dvec3>& bends) {
  const Cast& cast = body.cast;
  PerRole<glm::dquat> frames(no_turn);
  for (const int side : both_sides) {
    const auto at = [&](Bone bone) { return places[cast(bone, side)]; };
    for (const LimbBones& limb : {arm_bones, leg_bones}) {
      const glm::dvec3 upper = at(limb[1]) - at(limb[0]), lower = at(limb[2]) - at(limb[1]);
      frames(limb[0], side) = upper_frame(upper, lower, bends(limb[0], side), limb, side);
      frames(limb[1], side) = rotation_between(upper, lower) * frames(limb[0], side);
    }
    frames(Bone::hand, side) = hand_frame(cast, side, places, frames(Bone::forearm, side));
    frame_fingers(cast, side, places, frames);
    if (cast(Bone::toes, side) < 0) continue;
    const glm::dvec3 foot = direction_of(at(Bone::toes) - at(Bone::foot));
    if (foot.z > 0.3)
      frames(Bone::foot, side) = frames(Bone::toes, side) =
          glm::angleAxis(std::atan2(foot.x, foot.z), glm::dvec3(0, 1, 0));
  }
  return frames;
}

}  // namespace kinelab::sim
