#pragma once

#include "app/window/style.hpp"
#include "app/workbench/runner.hpp"

namespace kinelab::app {

// The bar with play, step, restart and the timeline, and for a clip its frame slider and trim strip.
// `selected` is the scene file's character whose clip that is.
float transport_height(const Display& display, std::string_view selected);
void draw_transport(const Area& area, Runner& runner, const Display& display, std::string_view selected);

}  // namespace kinelab::app
