#pragma once

#include "app/export/outputs.hpp"

namespace kinelab::app {

// A recording as it is played frame by frame, with the keys of --press.
class Playback {
 public:
  Playback(Recording recording, const RunOptions& options);

  // Frames must come in order from 0. Throws sim::Diverged, naming the frame.
  void show(std::int64_t frame);
  // Applies the events that came after the frame shown, such as an edit made while paused at the end.
  void settle() { player_.settle(recording_.events); }
  const Simulation& simulation() const { return player_.simulation; }
  const Recording& recording() const { return recording_; }
  const Orbit& orbit() const { return orbit_; }
  double fps() const { return fps_; }

 private:
  Recording recording_;
  std::vector<Press> presses_;
  Player player_;
  double fps_;
  Orbit orbit_;
  std::vector<double> probes_;
};

// Plays a recording with no window, and writes its outputs. after_frame() may throw to stop it.
// Gives any warnings about the files.
std::vector<std::string> run(const Recording& recording, const RunOptions& options,
                             const std::function<void()>& after_frame);

// `kinelab run`: the same, with warnings and progress on standard error.
void run_command(const Recording& recording, const RunOptions& options);

}  // namespace kinelab::app
