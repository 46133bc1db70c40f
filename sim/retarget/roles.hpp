#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kinelab::sim {

// The bones that humanoids have in common, each known by the joint at its near end. The spine and the neck
// have no names here: they are whatever lies between the hips, the chest and the head.
enum class Bone {
  hips,
  chest,
  head,
  clavicle,
  upper_arm,
  forearm,
  hand,
  thigh,
  shin,
  foot,
  toes,
  first_finger
};

inline constexpr int fingers_of_a_hand = 5, bones_of_a_finger = 3;
inline constexpr int bone_count =
    static_cast<int>(Bone::first_finger) + fingers_of_a_hand * bones_of_a_finger;

// Fingers count from the thumb, and their bones from the hand.
constexpr Bone finger_bone(int finger, int bone) {
  return static_cast<Bone>(static_cast<int>(Bone::first_finger) + bones_of_a_finger * finger + bone);
}

// Left and right. The hips, chest and head count as left.
inline constexpr std::array both_sides{0, 1};

struct Role {
  Bone bone;
  int side = 0;

  // Such as "hips", "left_forearm" or "right_index_2".
  std::string name() const;
  bool operator==(const Role&) const = default;
};

// The trunk, the limbs, and then the fingers.
const std::vector<Role>& all_roles();
std::optional<Role> find_role(std::string_view name);

// An arm or a leg, from the trunk outward.
using LimbBones = std::array<Bone, 3>;
inline constexpr LimbBones arm_bones{Bone::upper_arm, Bone::forearm, Bone::hand};
inline constexpr LimbBones leg_bones{Bone::thigh, Bone::shin, Bone::foot};

template <class T>
class PerRole {
 public:
  explicit PerRole(const T& value) { values_.fill(value); }

  T& operator()(Bone bone, int side = 0) { return values_[2 * static_cast<int>(bone) + side]; }
  const T& operator()(Bone bone, int side = 0) const { return values_[2 * static_cast<int>(bone) + side]; }
  T& operator[](Role role) { return (*this)(role.bone, role.side); }
  const T& operator[](Role role) const { return (*this)(role.bone, role.side); }
  bool operator==(const PerRole&) const = default;

 private:
  std::array<T, 2 * bone_count> values_;
};

// The joint that plays each role, or -1.
struct Cast : PerRole<int> {
  Cast() : PerRole(-1) {}

  std::optional<Role> role_of(int joint) const;
};

}  // namespace kinelab::sim
