#pragma once

#include <algorithm>
#include <cmath>

#include "sim/contact/tolerances.hpp"
#include "sim/contact/touch.hpp"

namespace kinelab::sim {

// The impulse that changes the velocity of a contact's line by 1 m/s. It is next to nothing if every corner
// is fixed.
inline float effective_mass(glm::vec4 weights, glm::vec4 inverse_mass) {
  float sum = 0, heaviest = 1e30F;
  for (int c = 0; c < 4; ++c) {
    sum += weights[c] * weights[c] * inverse_mass[c];
    if (inverse_mass[c] > 0) heaviest = std::min(heaviest, inverse_mass[c]);
  }
  return 1 / std::max(sum, tolerances.least_leverage * heaviest);
}

// What a vector whose squared length is `square` must be multiplied by, to be no longer than `most`.
inline float share_within(float square, float most) {
  return std::min(1.0F, most / std::sqrt(square + 1e-30F));
}

// A contact ends at most `distance` further apart than it started, or than `least_gap` if that is more.
struct Parting {
  float least_gap = 0, distance = 0;  // m
  float friction = 0;
};

// One turn of the push_apart() of touch.hpp.
void push_apart(const Contact& contact, const Moving& motion, const Parting& parting,
                std::span<glm::vec4> velocities = {});

// Throws InputError unless every vertex of every contact is below the count.
void require_vertices(std::span<const Contact> contacts, std::size_t count);

}  // namespace kinelab::sim
