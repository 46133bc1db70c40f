#pragma once

#include <algorithm>
#include <cmath>

// How many rounds of contact to take in a second.
//
// The corrections at the end of a round stretch springs, which then fling their particles. A round's recoil
// speed is that at which a whole body would hold the energy of its largest correction. Shorter rounds have
// less recoil.
namespace kinelab::sim::round_rate {

inline constexpr double least = 60, most = 960;
// A force that starts all at once jerks its particle, and a long first round would only be taken again.
inline constexpr double after_a_push = 360;
// A collider's points move in straight lines during a round, so it may turn only a little in one.
inline constexpr double per_radian = 20;
// The most times that a round is taken again because a ball or a rope struck something new.
inline constexpr int most_retakes_for_impacts = 3;

// The recoil speed over the one that is aimed for. The aim is lower for a small world, whose rounds cost
// little. It rises with the rate, so that one hard impact cannot make a frame cost many times the mean.
inline double excess_of(double recoil_speed, double rate, std::size_t particles) {
  const double aim = std::clamp(1.5e-6 * static_cast<double>(particles), 0.008, 0.024);  // m/s
  return recoil_speed / (aim * std::pow(rate / least, 0.75));
}

// If such rounds were kept, stiff cloth would shake itself apart.
inline bool is_too_violent(double excess) { return excess > 9; }

inline double next(double rate, double excess) {
  return std::clamp(rate * std::clamp(std::sqrt(excess), 0.8, 4.0), least, most);
}

}  // namespace kinelab::sim::round_rate
