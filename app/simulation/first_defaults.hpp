#pragma once

#include "app/scene/declaration.hpp"

namespace kinelab::app {

// A parameter that a recording leaves out has the default of the first release that offered it. So a
// recording opens with the values that it was made with, whichever release wrote it.

// A recording's assignments, after the first defaults of those that it leaves out and that have since
// changed.
std::vector<Assignment> with_first_defaults(const Declaration& scene, std::vector<Assignment> assignments);
// What a recording must hold: the assignments, after the present defaults of those same parameters.
std::vector<Assignment> with_changed_defaults(const Declaration& scene, std::vector<Assignment> assignments);

}  // namespace kinelab::app
