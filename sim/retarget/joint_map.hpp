#pragma once

#include "sim/retarget/humanoid.hpp"

namespace kinelab::sim {

// Which joints of a clip drive which of a character.
struct JointMatch {
  Humanoid source, target;
  // Pairs that have no role, such as the bones of a tail: a joint of the source, and one of the target.
  std::vector<std::pair<int, int>> extras;
  std::vector<int> unmoved;  // joints of the target that the user wants left alone
};

// A skeleton, and what messages call it.
struct NamedArmature {
  Armature armature;
  std::string name;
};

// `map` is pairs SOURCE=TARGET, parted by commas or semicolons. Each side is a joint's name, or a role such
// as
// @left_hand; =TARGET leaves a joint unmatched. Throws InputError, which says how to map what is no humanoid.
JointMatch match_joints(const NamedArmature& source, const NamedArmature& target, std::string_view map);

// The map with a role given to a joint of the source or of the target, in place of any earlier such pair.
std::string with_role_given(std::string_view map, Role role, std::string_view joint, bool is_of_source);

}  // namespace kinelab::sim
