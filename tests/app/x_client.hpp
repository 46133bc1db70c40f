#pragma once

#include <string>

#include "sim/io/image.hpp"

// What xdotool cannot do to a window. Xlib's macros stay behind this header.
namespace kinelab::test {

// Drops a file on the window, as a file manager does. Returns when the window has taken it.
void drop_file(const std::string& display, unsigned long window, const std::string& path);

// What the window shows, as RGB.
sim::Image picture_of(const std::string& display, unsigned long window);

}  // namespace kinelab::test
