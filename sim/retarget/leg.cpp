#include "sim/retarget/leg.hpp"

#include <algorithm>

#include <numbers>
#include <set>

namespace kinelab::sim {

double Leg::depth(const LegPose& pose) const {
  const glm::dvec3 down(0, -1, 0), of_foot = glm::conjugate(pose.foot) * down,
                                   of_toes = glm::conjugate(pose.toes) * down;
  double deepest = -1e300;
  for (const auto& [point, toe_weight] : sole)
    deepest =
        std::max(deepest, glm::dot(point, of_foot) + toe_weight * glm::dot(point - ball, of_toes - of_foot));
  return deepest;
}

std::vector<Leg::SolePoint> sole_of(std::span<const BoundVertex> vertices, const JointTree& tree, int foot,
                                    int toes, glm::dvec3 ankle, const glm::dquat& to_standing) {
  std::vector<double> is_foot(tree.size()), is_toe(tree.size());
  for (const int joint : tree.subtree(foot)) {
    is_foot[joint] = 1;
    is_toe[joint] = toes >= 0 && tree.is_in_subtree(joint, toes) ? 1 : 0;
  }
  // The foot bends at the ball, so what is before, at and beyond that has its own outermost points.
  std::array<std::vector<Leg::SolePoint>, 3> pieces;
  for (const BoundVertex& vertex : vertices) {
    double of_foot = 0, of_toes = 0;
    for (const auto& [joint, weight] : vertex.influences) {
      of_foot += weight * is_foot[vertex.joints[joint]];
      of_toes += weight * is_toe[vertex.joints[joint]];
    }
    if (of_foot > 0.5)
      pieces[of_toes < 0.2   ? 0
             : of_toes < 0.7 ? 1
                             : 2]
          .push_back({to_standing * (vertex.place - ankle), of_toes});
  }
  std::vector<Leg::SolePoint> sole;
  for (const std::vector<Leg::SolePoint>& piece : pieces) {
    std::set<const Leg::SolePoint*> outermost;
    for (int pitch = -9; pitch <= 9 && !piece.empty(); ++pitch) {
      for (const double roll : {-0.7, -0.25, 0.0, 0.25, 0.7}) {
        const double angle = pitch * std::numbers::pi / 14;
        const glm::dvec3 outward(roll, -std::cos(angle), std::sin(angle));
        outermost.insert(&*std::ranges::max_element(
            piece, {}, [&](const Leg::SolePoint& point) { return glm::dot(point.from_ankle, outward); }));
      }
    }
    for (const Leg::SolePoint* point : outermost) sole.push_back(*point);
  }
  return sole;
}

}  // namespace kinelab::sim
