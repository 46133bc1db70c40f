#pragma once

#include <chrono>
#include <string>

#include "app/simulation/simulation.hpp"

namespace kinelab::bench {

template <class Work>
double milliseconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

// Times both in turns, because a machine's speed drifts, and gives the least time of each.
template <class Ours, class Theirs>
std::pair<double, double> least_in_turns(int turns, const Ours& ours, const Theirs& theirs) {
  std::pair least{1e300, 1e300};
  for (int turn = 0; turn < turns; ++turn) {
    least.first = std::min(least.first, milliseconds_of(ours));
    least.second = std::min(least.second, milliseconds_of(theirs));
  }
  return least;
}

double megabytes_in_use();

// One row of the table, in milliseconds. The ratio is how many times as fast as the peer kinelab is.
void report(const std::string& name, double ours, const std::string& peer, double theirs,
            const std::string& note);

void hanging_sheet();
void largest_sheet_in_full();
void other_networks();
void real_time_scenes();
void clothes();
void fluid_step();
void png_sequence();
void growth();
void scene_files();
void retargeting();
void machine();
void fabric_against_blender();
void fabric_growth();
void fabric_designs();
void laboratory();

}  // namespace kinelab::bench
