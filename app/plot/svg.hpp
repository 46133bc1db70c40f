#pragma once

#include "app/plot/drawing.hpp"

namespace kinelab::app::plot {

// An SVG file, in which the text is still text.
std::string svg_text(const Drawing& drawing);

}  // namespace kinelab::app::plot
