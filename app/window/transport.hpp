#pragma once

#include "app/window/style.hpp"
#include "app/workbench/runner.hpp"

namespace kinelab::app {

// The bar with play, step, restart and the timeline, and for a clip its frame slider.
float transport_height(const Display& display);
void draw_transport(const Area& area, Runner& runner, const Display& display);

}  // namespace kinelab::app
