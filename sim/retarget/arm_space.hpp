#pragma once

#include "sim/retarget/puppet.hpp"

namespace kinelab::sim {

// A clip that was recorded on a slim actor swings a broader character's arms through its hips, and so through
// its clothes. This lifts each arm sideways at the shoulder, smoothly and only as far as it must, to keep
// `gap` metres from the trunk of a figure 1.7 m tall.
//
// The take is of the puppet's plain skeleton. If it repeats, it must do so from its first frame.
Take with_arm_space(const Take& take, const Puppet& puppet, const Character& character, double gap);

}  // namespace kinelab::sim
