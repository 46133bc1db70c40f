#pragma once

#include <chrono>

#include "app/simulation/player.hpp"

namespace kinelab::app {

// A run that a program steps and changes as it goes. Unlike a Simulation, it is still of use after a step
// has thrown. It is a value.
class LiveRun {
 public:
  explicit LiveRun(Recording start) : recording_(std::move(start)), player_(recording_) {}
  // The player must have come from that recording.
  LiveRun(Recording recording, Player present)
      : recording_(std::move(recording)), player_(std::move(present)) {}

  // If one of the steps throws, the run stays where the one before left it.
  void step(std::int64_t steps);
  // Each of these changes nothing if it throws sim::InputError.
  void set(Assignment assignment);
  void press(std::string_view key);

  const Simulation& simulation() const { return player_.simulation; }
  const Player& player() const { return player_; }
  // With every event so far.
  const Recording& recording() const { return recording_; }
  Orbit orbit() const { return recording_.orbit_at(simulation().steps()); }

 private:
  bool apply(const Event& event);
  void take_step();

  Recording recording_;
  Player player_;
  // A failed step is taken back by playing again from here. A copy for each step would cost too much.
  std::shared_ptr<const Player> checkpoint_;
  std::chrono::steady_clock::duration work_since_checkpoint_{};
};

}  // namespace kinelab::app
