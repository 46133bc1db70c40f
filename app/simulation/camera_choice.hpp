#pragma once

#include "app/simulation/recording.hpp"

namespace kinelab::app {

// Where a run is seen from, as --camera says.
struct CameraChoice {
  enum class Kind {
    held,   // `orbit`, throughout
    last,   // the view that the recording ends with, throughout
    moves,  // as the camera was moved
  };

  // Throws sim::InputError.
  static CameraChoice parse(std::string_view text);
  void apply_to(Recording& recording) const;

  Kind kind = Kind::held;
  Orbit orbit;
};

}  // namespace kinelab::app
