#include "sim/retarget/roles.hpp"

#include <fmt/core.h>

#include "sim/io/text.hpp"

namespace kinelab::sim {

std::string Role::name() const {
  constexpr std::string_view bones[] = {"hips", "chest", "head", "clavicle", "upper_arm", "forearm",
                                        "hand", "thigh", "shin", "foot",     "toes"};
  constexpr std::string_view fingers[] = {"thumb", "index", "middle", "ring", "little"};
  const std::string_view prefix = bone <= Bone::head ? "" : side == 0 ? "left_" : "right_";
  const int in_hand = static_cast<int>(bone) - static_cast<int>(Bone::first_finger);
  if (in_hand < 0) return fmt::format("{}{}", prefix, bones[static_cast<int>(bone)]);
  return fmt::format("{}{}_{}", prefix, fingers[in_hand / bones_of_a_finger],
                     in_hand % bones_of_a_finger + 1);
}

const std::vector<Role>& all_roles() {
  static const std::vector<Role> roles = [] {
    std::vector<Role> all{{Bone::hips}, {Bone::chest}, {Bone::head}};
    const auto add = [&](Bone first, Bone last) {
      for (const int side : both_sides) {
        for (int bone = static_cast<int>(first); bone <= static_cast<int>(last); ++bone)
          all.push_back({static_cast<Bone>(bone), side});
      }
    };
    add(Bone::clavicle, Bone::hand);
    add(Bone::thigh, Bone::toes);
    add(Bone::first_finger, static_cast<Bone>(bone_count - 1));
    return all;
  }();
  return roles;
}

std::optional<Role> find_role(std::string_view name) {
  for (const Role role : all_roles()) {
    if (equal_ignoring_case(role.name(), name)) return role;
  }
  return {};
}

std::optional<Role> Cast::role_of(int joint) const {
  for (const Role role : all_roles()) {
    if (joint >= 0 && (*this)[role] == joint) return role;
  }
  return {};
}

}  // namespace kinelab::sim
