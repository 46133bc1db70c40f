#pragma once

#include <string_view>

namespace kinelab::sim {

// What a joint's name says that it is. Rigs disagree about some words, so those have meanings of their own.
enum class Meaning {
  unknown,
  hips,
  spine,
  neck,
  head,
  clavicle,
  shoulder,  // Mixamo's clavicle, and Daz's upper arm
  upper_arm,
  arm,  // either half
  forearm,
  hand,
  hip,  // the thigh, or a bone that leads to it
  thigh,
  leg,  // Mixamo's shin, and others' thigh
  shin,
  foot,
  toes,
  thumb,
  index,
  middle,
  ring,
  little,
  finger,  // any of those
  twist,   // a bone that shares out a limb's twist
  other,   // a control, the end of a bone, a prop, hair, clothes or the face
};

struct JointName {
  Meaning meaning = Meaning::unknown;
  int side = -1;  // 0 for left, 1 for right
};

// Reads names such as mixamorig:LeftForeArm, lowerarm_l, Bip01 L Calf, J_Bip_R_Hand, lShldrBend, DEF-shin.R
// and lfemur.
JointName read_joint_name(std::string_view name);

}  // namespace kinelab::sim
