#pragma once

#include "app/workbench/runner.hpp"

namespace kinelab::app {

// Every scene under its category, and then the example scene files. Gives the name of one that was chosen.
std::optional<std::string> draw_scene_list(const Display& display);

}  // namespace kinelab::app
