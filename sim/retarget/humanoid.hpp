#pragma once

#include "sim/core/error.hpp"
#include "sim/retarget/armature.hpp"
#include "sim/retarget/roles.hpp"

namespace kinelab::sim {

// A skeleton whose joints are known. It has hips, a chest, and all three joints of each limb.
struct Humanoid {
  Armature armature;  // with the whole body under the hips, however the file had it
  Cast cast;
  bool is_named = false;  // the names of its limbs bear the cast out

  // The mean of a bone's left and right joints.
  glm::dvec3 middle(Bone bone, std::span<const glm::dvec3> places) const {
    return (places[cast(bone, 0)] + places[cast(bone, 1)]) / 2.0;
  }
  // From the hip to the knee to the ankle.
  double leg_length() const;
};

// Its message says what the skeleton lacks, such as "it stands on all fours".
class NotHumanoid : public InputError {
 public:
  using InputError::InputError;
};

// Finds which joint is which, from the skeleton's shape and its names together. The roles in `given` are
// taken as they are, and the others are fitted round them. Throws NotHumanoid, or InputError if a given joint
// cannot play its role.
Humanoid find_humanoid(Armature armature, const Cast& given = {});

}  // namespace kinelab::sim
