#pragma once

#include "sim/motion/take.hpp"

// A cycle is a range of frames whose last stands for the first of the next round. `up` is a unit vector.
namespace kinelab::sim {

// The cycle whose ends are most alike in pose and speed, for how much happens between them.
FrameRange find_cycle(const Take& take, glm::dvec3 up);

// How the figure's travel over one cycle is carried into the next.
enum class Travel {
  tidied,  // a slight turn is taken for a straight line, and a figure that never lifts a foot stays put
  exact,
};

// Repeats the cycle, each round starting where the last one ended, also before frame 0. What differs between
// its ends, in pose and in speed, is shared out over the half second on each side of the seam.
Take looped(const Take& take, FrameRange cycle, glm::dvec3 up, Travel travel = Travel::tidied);

// A take as the settings `trim` and `loop` leave it.
struct Cut {
  Take take;
  FrameRange range;  // of the original

  // The frame of the original that this one is made from.
  double original_frame(double frame) const;
};

// With `loop` and no `trim` it finds the best cycle. Throws InputError.
Cut cut(const Take& take, std::span<const double> trim, bool loop, glm::dvec3 up);

}  // namespace kinelab::sim
