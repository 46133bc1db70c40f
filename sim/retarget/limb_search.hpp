#pragma once

#include "sim/retarget/armature.hpp"
#include "sim/retarget/roles.hpp"

namespace kinelab::sim {

// The joints of an arm or a leg, from the trunk outward.
using LimbJoints = std::array<int, 3>;
// Which is the left is not yet known.
using LimbPair = std::array<LimbJoints, 2>;

struct FourLimbs {
  LimbPair arms, legs;
};

// The two arms and two legs that best fit a human's proportions, the joints' names and the roles that the
// user has given. Nothing if the skeleton has no two pairs of limbs.
std::optional<FourLimbs> find_limbs(const Armature& armature, const Cast& given);

// Above 0 if a name agrees with the bone, and below 0 if it is of something else.
double name_score(Meaning meaning, Bone bone);

// The mean of the pair's first, second or third joints.
inline glm::dvec3 middle_of(const LimbPair& pair, int joint, std::span<const glm::dvec3> places) {
  return (places[pair[0][joint]] + places[pair[1][joint]]) / 2.0;
}

}  // namespace kinelab::sim
