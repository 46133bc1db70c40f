#pragma once

#include "app/simulation/recording.hpp"

namespace kinelab::app {

// How to start what a user named: a scene, a scene file, a file that some scene opens, or a recording.
// Throws sim::InputError if it is none of these.
Recording resolve_target(const std::string& target);

}  // namespace kinelab::app
