#pragma once

#include <cstdint>
#include <variant>

#include "app/scene/parameter.hpp"
#include "app/scene/pointer.hpp"

namespace kinelab::app {

struct KeyPress {
  std::string key;
};
struct Grab {
  Pointer pointer;
};
struct Drag {
  Pointer pointer;
};
struct Release {};
// Moves a clip to this time, in seconds.
struct Seek {
  double time;
};
// Starts the scene again, after making these assignments together.
struct Restart {
  std::vector<Assignment> assignments;
};

// Every way in which a user can affect a scene.
using Event = std::variant<Assignment, KeyPress, Grab, Drag, Release, Seek, Restart>;

// An event that came after this many steps.
struct StampedEvent {
  std::int64_t step;
  Event event;
};

}  // namespace kinelab::app
