#pragma once

#include "app/scene/declaration.hpp"
#include "sim/rig/up_axis.hpp"

// The parameter `up`, which says which way is up in a user's file. Its values are axes, such as "z" or "-y".
namespace kinelab::app {

inline ChoiceHandle declare_up(Declaration& scene) {
  return scene
      .choice("up", "auto", {"auto", "y", "z", "x", "-y", "-z", "-x"},
              "The file's upward axis; what is written out stays in the file's own axes")
      .on_restart();
}

using sim::upright_turn;

}  // namespace kinelab::app
