#pragma once

#include "sim/retarget/joint_map.hpp"
#include "sim/retarget/performer.hpp"
#include "sim/retarget/puppet.hpp"

namespace kinelab::sim {

// Carries one pose from a performer to a puppet, both of which must outlive it.
class Transfer {
 public:
  Transfer(const Performer& performer, const Puppet& puppet, const JointMatch& match);

  // Gives each of the character's joints its rotation from the bind pose, in standing space.
  void find_turns(const PlacedJoints& seen, std::vector<glm::dquat>& turns) const;
  // Whether a joint turns by itself, and not just with its parent.
  bool drives(int joint) const { return rules_[joint].kind != Rule::Kind::rigid; }
  // Pairs of the map that were left out, since they would bend a limb between its joints.
  const std::vector<std::pair<int, int>>& refused() const { return refused_; }

 private:
  struct Rule {
    enum class Kind { rigid, follow, role, blend, twist };
    Kind kind = Kind::rigid;
    Role role{};           // that it plays; of a twist bone, its forearm
    int from = 0, to = 0;  // joints of the source, between whose rotations a blend lies
    double share = 0;      // of the way between those, or of the wrist's twist
    glm::dvec3 axis{0};    // of a twist
  };

  void spread_along(Bone first, Bone last);
  void share_twist(int side);

  const Performer& performer_;
  const Puppet& puppet_;
  std::vector<Rule> rules_;  // for each joint of the character
  std::vector<std::pair<int, int>> refused_;
};

}  // namespace kinelab::sim
