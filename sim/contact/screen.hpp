#pragma once

#include "sim/contact/pair_search.hpp"

namespace kinelab::sim {

// A quick look at a pair, in floats.
struct Screened {
  glm::vec4 weights;  // as in Closest, at the end of the moves
  glm::vec3 normal;
  float distance;
  float gap_before, gap_after;  // along the normal
};

// Screens pairs[chosen[i]] into results[i]. They are all of one kind, and there are at most max_lanes.
void screen(std::span<const Move> moves, std::span<const Pair> pairs, std::span<const std::uint32_t> chosen,
            Screened* results);

}  // namespace kinelab::sim
