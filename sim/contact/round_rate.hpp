#pragma once

#include <algorithm>
#include <cmath>

// How many rounds of contact to take in a second.
//
// The corrections at the end of a round stretch springs, which then fling their particles. A round's jolt is
// the speed at which the whole body would hold the energy of its largest correction. Shorter rounds have
// smaller jolts.
namespace kinelab::sim::round_rate {

inline constexpr double least = 60, most = 960;
// A force that starts all at once jerks its particle, and a long first round would only be taken again.
inline constexpr double after_a_push = 360;

// The jolt over the one that is aimed for. The aim is lower for a small body, whose rounds cost little. It
// rises with the rate, so that one hard impact cannot make a frame cost many times the mean.
inline double excess_of(double jolt, double rate, std::size_t particles) {
  const double aim = std::clamp(1.5e-6 * static_cast<double>(particles), 0.008, 0.024);  // m/s
  return jolt / (aim * std::pow(rate / least, 0.75));
}

// If such rounds were kept, stiff cloth would shake itself apart.
inline bool is_too_violent(double excess) { return excess > 9; }

inline double next(double rate, double excess) {
  return std::clamp(rate * std::clamp(std::sqrt(excess), 0.8, 4.0), least, most);
}

}  // namespace kinelab::sim::round_rate
