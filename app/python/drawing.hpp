// Pictures and the window, for any thread of a program that may fork.
#pragma once

#include "app/simulation/live_run.hpp"
#include "sim/io/image.hpp"

namespace kinelab::python {

sim::Image picture_of(const app::LiveRun& run, int width, int height, bool transparent);
void show_window(app::LiveRun& run);

}  // namespace kinelab::python
