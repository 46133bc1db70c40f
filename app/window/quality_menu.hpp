#pragma once

#include "render/draw/quality.hpp"

namespace kinelab::app {

// A button, and the menu that it opens. No quality stands for the automatic choice.
void draw_quality_menu(std::optional<render::Quality>& quality);

}  // namespace kinelab::app
