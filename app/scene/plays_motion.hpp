#pragma once

#include <array>
#include <memory>

#include "sim/retarget/roles.hpp"

namespace kinelab::app {

// What the window shows of a clip that may be trimmed, and of how it was matched to a character.
struct MotionSheet {
  using Times = std::pair<double, double>;  // a start and an end, in seconds of the whole clip
  // An empty name is a role that no joint plays.
  struct Pair {
    sim::Role role;
    std::string source, target;
  };

  double seconds = 0;  // of the whole clip
  Times played;
  std::array<std::vector<Times>, 2> footfalls;  // of the left foot and the right
  std::vector<Pair> pairs;                      // none unless it is retargeted
  std::vector<std::string> source_joints, target_joints;
};

struct MotionStatus {
  std::shared_ptr<const MotionSheet> sheet;
  double time = 0;           // s, in the whole clip
  std::string prefix;        // before the names of its parameters `motion`, `map` and `trim`
  bool takes_clips = false;  // whether it has the first of those
};

// An ability of scenes, as those in abilities.hpp are.
struct PlaysMotion {
  virtual ~PlaysMotion() = default;
  // One for each figure.
  virtual std::vector<MotionStatus> motions() const = 0;
};

}  // namespace kinelab::app
