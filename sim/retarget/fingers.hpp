#pragma once

#include "sim/retarget/armature.hpp"
#include "sim/retarget/roles.hpp"

namespace kinelab::sim {

// Adds the fingers of one hand to a cast that has its arm. They are told apart by their names, or else by
// their order from the thumb.
void cast_fingers(const Armature& armature, int side, Cast& cast);

}  // namespace kinelab::sim
