#include "app/simulation/player.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/scene/registry.hpp"
#include "app/scene_file/kinds.hpp"
#include "app/terminal/interrupt.hpp"
#include "app/terminal/progress.hpp"
#include "sim/core/error.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

// If the recording's file is to blame, and not a later --set, an error has its line.
Simulation first_moment(const Recording& recording) {
  try {
    return Simulation(recording.type(), recording.assignments, recording.seed);
  } catch (const sim::InputError& error) {
    if (recording.source.assignments == 0) throw;
    try {
      const auto own = recording.assignments.begin();
      const Simulation as_saved(recording.type(), {own, own + recording.source.assignments}, recording.seed);
    } catch (const sim::InputError& own_error) {
      if (std::string_view(own_error.what()) == error.what())
        throw sim::InputError(recording.source.located(recording.source.set_line, error.what()));
    }
    throw;
  }
}

}  // namespace

Player::Player(const Recording& recording) : simulation(first_moment(recording)) {}

void Player::settle(std::span<const StampedEvent> events) {
  while (next_event < events.size() && events[next_event].step <= simulation.steps()) {
    simulation.apply(events[next_event++].event);
  }
}

void Player::show_frame(std::int64_t frame, double fps, std::span<const StampedEvent> events) {
  while (simulation.steps() < simulation.step_of_frame(frame, fps)) {
    check_interrupt();
    settle(events);
    simulation.step();
  }
  simulation.sample(static_cast<double>(frame) / fps);
}

std::string key_named(std::string_view text) { return text == "=" ? "+" : sim::lower_case(text); }

Press parse_press(std::string_view text) {
  const std::size_t at = text.rfind('@');
  if (at == std::string_view::npos) {
    throw sim::InputError(fmt::format("--press takes KEY@FRAME, such as r@0, not {}", sim::in_quotes(text)));
  }
  Press press{key_named(text.substr(0, at)), sim::parse_integer(text.substr(at + 1))};
  if (press.frame < 0) throw sim::InputError("--press takes a frame from 0 on");
  return press;
}

void require_known_keys(std::span<const Press> presses, const Recording& recording) {
  std::vector<std::string> keys{"backspace", "left", "right", "up",  "down", "+",   "-",
                                "space",     ".",    "f1",    "tab", "f12",  "home"};
  for (const SceneType& type : scene_types()) {
    for (const Key& key : keys_of(type.declaration)) keys.push_back(key.name);
  }
  for (const Press& press : presses) {
    if (std::ranges::count(keys, press.key) > 0 || (recording.file && can_be_a_force_key(press.key)))
      continue;
    throw sim::InputError(fmt::format("no scene has the key {}; 'kinelab list SCENE' shows a scene's keys",
                                      sim::in_quotes(press.key)));
  }
}

void warn_of_late_presses(std::span<const Press> presses, std::int64_t frames) {
  for (const auto& [key, frame] : presses) {
    if (frame >= frames - 1)
      warn(fmt::format("--press {}@{} has no effect, since no frame comes after that", key, frame));
  }
}

void warn_of_idle_key(std::string_view key, const Recording& recording) {
  warn(fmt::format("the key '{}' does nothing in a run of {}", key, recording.scene));
}

Event event_of_key(const std::string& key) {
  if (key == "backspace") return Restart{};
  return KeyPress{key};
}

}  // namespace kinelab::app
