#pragma once

#include "render/draw/draw_list.hpp"
#include "sim/fluid/fluid.hpp"

namespace kinelab::app {

// Adds the fluid as a picture, a unit to a cell from the origin, with a colour bar.
// `view` is temperature, velocity, vorticity or pressure.
void draw_fluid(const sim::Fluid& fluid, std::string_view view, render::DrawList& list);

}  // namespace kinelab::app
