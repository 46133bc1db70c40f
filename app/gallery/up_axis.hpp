#pragma once

#include <glm/mat3x3.hpp>

#include "app/scene/declaration.hpp"

// The parameter `up`, which says which way is up in a user's file. Its values are axes, such as "z" or "-y".
namespace kinelab::app {

inline ChoiceHandle declare_up(Declaration& scene) {
  return scene
      .choice("up", "auto", {"auto", "y", "z", "x", "-y", "-z", "-x"},
              "The file's upward axis; what is written out stays in the file's own axes")
      .on_restart();
}

// The shortest turn that takes the axis to +y.
inline glm::dmat3 upright_turn(std::string_view up) {
  const double sign = up.starts_with('-') ? -1 : 1;
  if (up.ends_with('x')) return {0, sign, 0, -sign, 0, 0, 0, 0, 1};
  if (up.ends_with('z')) return {1, 0, 0, 0, 0, -sign, 0, sign, 0};
  return {1, 0, 0, 0, sign, 0, 0, 0, sign};
}

}  // namespace kinelab::app
