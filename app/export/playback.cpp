#include "app/export/playback.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/error.hpp"

namespace kinelab::app {

namespace {

// A solver gives up on a state that has grown too large, which it may be long before that overflows.
bool is_still_finite(const Simulation& simulation) {
  try {
    std::vector<double> probes;
    simulation.measure(probes);
  } catch (const sim::Diverged&) {
    return false;
  }
  const std::optional<Body> body = simulation.body();
  return body &&
         std::ranges::all_of(body->vertices, [](glm::vec3 v) { return std::isfinite(glm::dot(v, v)); });
}

}  // namespace

Playback::Playback(Recording recording, const RunOptions& options)
    : recording_(std::move(recording)),
      presses_(options.presses),
      player_(recording_),
      fps_(options.fps_for(player_.simulation)),
      orbit_(recording_.orbit_at(0)) {}

void Playback::show(std::int64_t frame) {
  Simulation& simulation = player_.simulation;
  for (const Press& press : presses_) {
    if (press.frame != frame - 1) continue;
    if (orbit_.press_key(press.key, simulation.scene().framing(simulation.settings()))) {
      recording_.hold_camera(orbit_);  // as in the window, the keys take the camera over
    } else if (!simulation.apply(event_of_key(press.key))) {
      warn_of_idle_key(press.key, recording_);
    }
  }
  std::optional<Player> good;
  if (keeps_finite_state_) good = player_;
  try {
    player_.show_frame(frame, fps_, recording_.events);
    simulation.measure(probes_);  // which finds a state that is not finite, whatever the outputs are
  } catch (const sim::Diverged& error) {
    if (good) go_back_to_finite(std::move(*good));
    throw sim::Diverged(fmt::format("at frame {}, {}", frame, error.what()));
  } catch (const sim::InputError& error) {
    const Recording::Source& source = recording_.source;
    if (player_.next_event == 0 || player_.next_event > source.event_lines.size()) throw;
    throw sim::InputError(source.located(source.event_lines[player_.next_event - 1], error.what()));
  }
  orbit_ = recording_.orbit_at(simulation.steps());
}

void Playback::go_back_to_finite(Player good) {
  if (is_still_finite(player_.simulation)) return;
  const std::int64_t failed = player_.simulation.steps();
  player_ = good;
  try {
    while (good.simulation.steps() < failed) {
      good.settle(recording_.events);
      good.simulation.step();
      good.simulation.measure(probes_);
      player_ = good;
    }
  } catch (const sim::Diverged&) {  // which the caller is about to report
  }
}

Simulation Playback::settled() const {
  Player copy = player_;
  copy.settle(recording_.events);
  return std::move(copy.simulation);
}

}  // namespace kinelab::app
