#pragma once

#include <map>

#include "app/simulation/player.hpp"
#include "app/workbench/history.hpp"

namespace kinelab::app {

// A run that can be rewound: its events, and snapshots to replay them from. A copy is a branch.
class Timeline {
 public:
  static constexpr std::size_t default_budget = std::size_t{256} << 20;

  // `budget` is the most bytes that the snapshots may take; the first is kept whatever its size.
  explicit Timeline(Recording recording, std::size_t budget = default_budget);

  // For a run that has come so far elsewhere, by the same recording. It cannot be rewound to before that.
  void start_at(Player present);

  // Applies and records an event at the present. In the past, a changed constant keeps the inputs that came
  // later, so that it is the only difference; any other event replaces them.
  // False if it meant nothing. If it throws sim::InputError, nothing has changed.
  bool apply(const Event& event);
  void move_camera(const Orbit& orbit);

  // One step on, stopping short of the events that came after it, which settle() applies.
  // A step that diverges is taken back, and sets failure().
  void step();
  void settle() { player_.settle(recording_.events); }
  // Takes one step or one jump toward a time. True once it is there, or can go no further.
  bool approach(double time);

  const Simulation& simulation() const { return player_.simulation; }
  const Player& player() const { return player_; }
  // With the duration reached so far.
  const Recording& recording() const { return recording_; }
  bool is_in_past() const { return simulation().time() + simulation().dt() / 2 < recording_.duration; }
  // Why the next step cannot be taken, or nothing.
  std::string_view failure() const {
    return simulation().steps() == failed_step_ ? std::string_view(failure_) : "";
  }
  const History& history() const { return history_; }
  std::size_t snapshot_bytes() const;

 private:
  struct Snapshot {
    std::shared_ptr<const Player> player;  // before the events that came after its step
    std::size_t bytes;
  };

  void note_arrival();
  void take_snapshot();
  void forget_future();

  Recording recording_;
  Player player_;
  std::map<std::int64_t, Snapshot> snapshots_;  // by step
  std::size_t budget_;
  History history_;
  std::vector<double> probes_;
  std::int64_t failed_step_ = -1;
  std::string failure_;
};

}  // namespace kinelab::app
