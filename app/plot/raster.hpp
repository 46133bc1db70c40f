#pragma once

#include "app/plot/drawing.hpp"
#include "sim/io/image.hpp"

namespace kinelab::app::plot {

// As RGB pixels, with smooth edges.
sim::Image rasterize(const Drawing& drawing);

}  // namespace kinelab::app::plot
