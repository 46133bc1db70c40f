#pragma once

#include "sim/motion/take.hpp"

namespace kinelab::sim {

// A foot in one frame. Lengths are in legs, and each point's y is 0 when the foot is flat on the floor.
struct FootSample {
  glm::dvec3 ankle, ball;
  glm::dvec3 forward;  // of length 1
};

// Whether each end of a foot is planted, frame by frame.
struct FootContacts {
  std::vector<bool> heel, ball;

  std::vector<bool> either() const;
  std::vector<bool> both() const;
};

// An end of a foot is planted while it hardly moves, and is on the floor or is what the figure stands on.
std::array<FootContacts, 2> find_contacts(std::span<const std::array<FootSample, 2>> feet, double rate);

// Each run of frames that are marked.
std::vector<FrameRange> runs_of(const std::vector<bool>& marks);

}  // namespace kinelab::sim
