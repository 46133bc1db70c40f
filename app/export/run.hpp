#pragma once

#include "app/export/playback.hpp"

namespace kinelab::app {

// Plays a recording with no window, and writes its outputs. after_frame() may throw to stop it.
// Gives any warnings about the files.
std::vector<std::string> run(const Recording& recording, const RunOptions& asked,
                             const std::function<void()>& after_frame);

// `kinelab run`: the same, with warnings and progress on standard error.
void run_command(const Recording& recording, const RunOptions& asked);

}  // namespace kinelab::app
