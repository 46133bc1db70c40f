#include "sim/retarget/fingers.hpp"

#include <algorithm>

#include "sim/rig/turns.hpp"

namespace kinelab::sim {

namespace {

struct Digit {
  std::vector<int> joints;  // from below the hand to the tip
  int finger = -1;
};

// The lines of joints that end in the hand, each from where it parts from the others.
std::vector<Digit> digits_of(const Armature& armature, int hand, double forearm) {
  const JointTree& tree = armature.tree;
  std::vector<Digit> digits;
  for (const int tip : tree.subtree(hand)) {
    if (tip == hand || !tree.children(tip).empty() || armature.distance(tip, hand) > 1.5 * forearm) continue;
    Digit digit;
    for (int j = tip; j != hand && tree.children(j).size() <= 1; j = tree.parent(j)) {
      if (!armature.names[j].starts_with("__")) digit.joints.insert(digit.joints.begin(), j);
      if (armature.meaning(j) >= Meaning::thumb && armature.meaning(j) <= Meaning::little)
        digit.finger = static_cast<int>(armature.meaning(j)) - static_cast<int>(Meaning::thumb);
    }
    const auto could_be_finger = [&](int joint) {
      return armature.meaning(joint) == Meaning::unknown || armature.meaning(joint) == Meaning::finger;
    };
    if (digit.finger >= 0 || (digit.joints.size() >= 3 && could_be_finger(digit.joints[1])))
      digits.push_back(digit);
  }
  return digits;
}

// The thumb is the one whose last knuckles stand farthest from the others'.
void number_by_place(const Armature& armature, std::vector<Digit>& digits) {
  const auto apart = [&](const Digit& a, const Digit& b) {
    return glm::distance(armature.poses[0][a.joints[a.joints.size() - 2]],
                         armature.poses[0][b.joints[b.joints.size() - 2]]);
  };
  const Digit thumb = std::ranges::max(digits, {}, [&](const Digit& digit) {
    double nearest = 1e300;
    for (const Digit& other : digits)
      nearest = other.joints == digit.joints ? nearest : std::min(nearest, apart(digit, other));
    return nearest;
  });
  // The fingers stand in a row, and the thumb is beyond one end of it.
  const auto is_thumb = [&](const Digit& digit) { return digit.joints == thumb.joints; };
  const auto is_at_an_end = [&](const Digit& digit) {
    double widest = 0, own = 0;
    for (const Digit& a : digits) {
      for (const Digit& b : digits)
        widest = is_thumb(a) || is_thumb(b) ? widest : std::max(widest, apart(a, b));
      own = is_thumb(a) ? own : std::max(own, apart(a, digit));
    }
    return own == widest && !is_thumb(digit);
  };
  const Digit index = std::ranges::min(
      digits, {}, [&](const Digit& digit) { return is_at_an_end(digit) ? apart(digit, thumb) : 1e300; });
  std::ranges::stable_sort(digits, {},
                           [&](const Digit& digit) { return is_thumb(digit) ? -1 : apart(digit, index); });
  for (int i = 0; i < std::ssize(digits); ++i) digits[i].finger = i;
}

}  // namespace

void cast_fingers(const Armature& armature, int side, Cast& cast) {
  const int hand = cast(Bone::hand, side);
  std::vector<Digit> digits = digits_of(armature, hand, armature.distance(hand, cast(Bone::forearm, side)));
  if (std::ranges::count(digits, -1, &Digit::finger) == std::ssize(digits) && digits.size() >= 3 &&
      digits.size() <= fingers_of_a_hand)
    number_by_place(armature, digits);
  for (Digit& digit : digits) {
    if (digit.finger < 0 || cast(finger_bone(digit.finger, 0), side) >= 0) continue;
    // A finger starts at its knuckle. A bone before that, inside the palm, is longer than the way to it.
    std::vector<int>& joints = digit.joints;
    if (digit.finger > 0 && joints.size() > 3 &&
        armature.distance(joints[0], joints[1]) > armature.distance(hand, joints[0]))
      joints.erase(joints.begin());
    std::erase_if(joints, [&](int joint) { return armature.names[joint].empty(); });
    for (int bone = 0; bone < std::min<int>(bones_of_a_finger, std::ssize(joints)); ++bone)
      cast(finger_bone(digit.finger, bone), side) = joints[bone];
  }
}

}  // namespace kinelab::sim
