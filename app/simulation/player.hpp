#pragma once

#include "app/simulation/recording.hpp"
#include "app/simulation/simulation.hpp"

namespace kinelab::app {

// A simulation that is following a list of events. Every call takes the same list, which may have grown.
struct Player {
  explicit Player(const Recording& recording);

  // Applies the events that came after the present step.
  void settle(std::span<const StampedEvent> events);
  // Goes on to a frame, which shows its step before the events that came after it.
  void show_frame(std::int64_t frame, double fps, std::span<const StampedEvent> events);

  Simulation simulation;
  std::size_t next_event = 0;
};

// A key to press just after a frame has been written.
struct Press {
  std::string key;  // in lower case, such as "r", "left" or "backspace"
  std::int64_t frame;
};

// As a user may write it.
std::string key_named(std::string_view text);
// Reads KEY@FRAME. Throws sim::InputError.
Press parse_press(std::string_view text);
// Throws sim::InputError for a key that no scene has, and that the recording's scene file cannot have.
void require_known_keys(std::span<const Press> presses, const Recording& recording);

// Of those that no frame comes after, in a run of this many.
void warn_of_late_presses(std::span<const Press> presses, std::int64_t frames);
void warn_of_idle_key(std::string_view key, const Recording& recording);

// What a key that is neither the camera's nor the window's means to a scene.
Event event_of_key(const std::string& key);

}  // namespace kinelab::app
