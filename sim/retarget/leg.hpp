#pragma once

#include "sim/retarget/armature.hpp"

// A character's legs as foot locking sees them: in standing space, with the ground at y = 0.
namespace kinelab::sim {

// Each bone's rotation from the bind pose.
struct LegPose {
  glm::dquat thigh, shin, foot, toes;
};

struct LowerBody {
  glm::dvec3 center;  // between the hip joints
  glm::dquat hips;
  std::array<LegPose, 2> legs;
};

// In the bind pose, where the foot is flat.
struct Leg {
  // A point of the foot's skin that may be the lowest.
  struct SolePoint {
    glm::dvec3 from_ankle;
    double toe_weight;
  };

  glm::dvec3 hip;          // from the centre
  glm::dvec3 thigh, shin;  // each from its joint to the next
  glm::dvec3 ball;         // from the ankle
  glm::dvec3 hinge;        // of the knee
  bool has_toes;
  std::vector<SolePoint> sole;

  double length() const { return glm::length(thigh) + glm::length(shin); }
  glm::dvec3 hip_in(const LowerBody& body) const { return body.center + body.hips * hip; }
  glm::dvec3 ankle_in(const LowerBody& body, const LegPose& pose) const {
    return hip_in(body) + pose.thigh * thigh + pose.shin * shin;
  }
  // How far below the ankle the foot's lowest point is.
  double depth(const LegPose& pose) const;
};

// The few points of a foot that stand out farthest, from the vertices that its joints move most. `toes` may
// be -1. `to_standing` turns the vertices, and `ankle` is among them.
std::vector<Leg::SolePoint> sole_of(std::span<const BoundVertex> vertices, const JointTree& tree, int foot,
                                    int toes, glm::dvec3 ankle, const glm::dquat& to_standing);

}  // namespace kinelab::sim
