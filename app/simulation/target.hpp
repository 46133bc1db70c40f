#pragma once

#include "app/simulation/camera_choice.hpp"

namespace kinelab::app {

// How to start what a user named: a scene, a scene file, a file that some scene opens, or a recording.
// Throws sim::InputError if it is none of these.
Recording resolve_target(const std::string& target);

// What a user may ask for besides the target.
struct StartOptions {
  std::string preset;
  std::vector<Assignment> assignments;
  std::optional<std::uint64_t> seed;
  std::optional<CameraChoice> camera;
};

// Throws sim::InputError if the preset does not suit. A wrong assignment comes to light when the run starts.
Recording with_options(Recording start, const StartOptions& options);

}  // namespace kinelab::app
