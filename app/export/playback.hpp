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
  // A copy with those events applied, which is what a window that is paused there shows.
  Simulation settled() const;
  // After a divergence, simulation() will be the last state that was finite. That takes a copy each frame.
  void keep_finite_state() { keeps_finite_state_ = true; }

  const Simulation& simulation() const { return player_.simulation; }
  const Recording& recording() const { return recording_; }
  const Orbit& orbit() const { return orbit_; }
  double fps() const { return fps_; }

 private:
  void go_back_to_finite(Player good);

  Recording recording_;
  std::vector<Press> presses_;
  Player player_;
  double fps_;
  Orbit orbit_;
  std::vector<double> probes_;
  bool keeps_finite_state_ = false;
};

}  // namespace kinelab::app
