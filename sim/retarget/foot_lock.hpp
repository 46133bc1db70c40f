#pragma once

#include "sim/retarget/contacts.hpp"
#include "sim/retarget/leg.hpp"

namespace kinelab::sim {

// Raises or lowers the whole motion, so that planted feet are on the ground on average.
void settle_on_ground(const std::array<Leg, 2>& legs, const std::array<FootContacts, 2>& contacts,
                      double rate, std::span<LowerBody> motion);

// Holds planted feet still and on the ground, and keeps the others out of it, by bending the legs. Where a
// leg would be too short the hips come down: no bone is stretched. After Kovar, Schreiner and Gleicher,
// "Footskate Cleanup for Motion Capture Editing", 2002.
void lock_feet(const std::array<Leg, 2>& legs, const std::array<FootContacts, 2>& contacts, double rate,
               std::span<LowerBody> motion);

}  // namespace kinelab::sim
