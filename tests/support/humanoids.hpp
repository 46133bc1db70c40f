#pragma once

#include <map>

#include "sim/motion/take.hpp"

namespace kinelab::test {

enum class Naming { mixamo, unreal, biped, vroid, daz, rigify, cmu, numbered };
inline constexpr int naming_count = 8;

// A humanoid rig made from a seed, which scrambles its proportions, rest pose, unit, up axis, joint axes,
// order of joints, spine, twist bones, fingers and props. Biped, Daz and Rigify rigs have those tools'
// hierarchies.
struct GeneratedHumanoid {
  std::shared_ptr<const sim::Character> character;  // with a box of skin round each bone
  std::map<std::string, int> joints;                // by the names of their roles, such as left_forearm
  glm::dquat to_file;                               // from y up and facing +z
  double unit;                                      // how many of its units make a metre
  std::vector<glm::dquat> t_pose_axes;              // of each joint, with y up

  // At one stride a second, with each foot flat and still for the first 0.55 s of its own. It swings its
  // arms, and turns its wrists by `wrist_twist` radians.
  sim::Take walk(double seconds, double rate, double wrist_twist = 0) const;

  struct Design;
  std::shared_ptr<const Design> design;
};

GeneratedHumanoid generate_humanoid(Naming naming, std::uint64_t seed);

}  // namespace kinelab::test
