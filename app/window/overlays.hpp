#pragma once

#include "app/window/style.hpp"
#include "app/workbench/session.hpp"

// What is drawn over the scene. None of it takes the mouse.
namespace kinelab::app {

void draw_help(const Area& scene_area, const Declaration& scene);
void draw_profiler(const Area& scene_area, const Display& display, double drawing_milliseconds,
                   bool is_hurried);
void draw_notices(const Area& scene_area, std::span<const Notice> notices);

}  // namespace kinelab::app
