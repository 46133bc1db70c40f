#include "app/simulation/live_run.hpp"

#include "app/terminal/interrupt.hpp"
#include "sim/core/interruption.hpp"

namespace kinelab::app {

namespace {

constexpr std::chrono::milliseconds longest_replay(200);

}  // namespace

void LiveRun::take_step() {
  player_.settle(recording_.events);
  player_.simulation.step();
}

void LiveRun::step(std::int64_t steps) {
  for (std::int64_t i = 0; i < steps; ++i) {
    check_interrupt();
    // A user's integrator may not do the same twice, so its steps are never played again.
    if (!checkpoint_ || recording_.integrator || work_since_checkpoint_ > longest_replay) {
      checkpoint_ = std::make_shared<const Player>(player_);
      work_since_checkpoint_ = {};
    }
    const std::int64_t last_good = simulation().steps();
    const auto start = std::chrono::steady_clock::now();
    try {
      take_step();
    } catch (...) {
      const sim::Interruption none([] {});
      player_ = *checkpoint_;
      while (simulation().steps() < last_good) take_step();
      throw;
    }
    work_since_checkpoint_ += std::chrono::steady_clock::now() - start;
  }
}

bool LiveRun::apply(const Event& event) {
  player_.settle(recording_.events);
  if (!player_.simulation.apply(event)) return false;
  const auto present = static_cast<std::ptrdiff_t>(player_.next_event++);
  recording_.events.insert(recording_.events.begin() + present, {simulation().steps(), event});
  checkpoint_.reset();
  return true;
}

void LiveRun::set(Assignment assignment) {
  assignment.name = simulation().declaration().solver_name(assignment.name);
  apply(assignment);
}

void LiveRun::press(std::string_view key) {
  const Press press{key_named(key)};
  require_known_keys({&press, 1}, recording_);
  if (Orbit moved = orbit();
      moved.press_key(press.key, simulation().scene().framing(simulation().settings()))) {
    recording_.hold_camera(moved);
  } else if (!apply(event_of_key(press.key))) {
    warn_of_idle_key(press.key, recording_);
  }
}

}  // namespace kinelab::app
