#pragma once

#include <glm/vec2.hpp>
#include <optional>

// What GLFW does not do alike on every desktop.
namespace kinelab::platform {

// Initialises GLFW, which the other functions need. False if there is no desktop.
bool connect_to_desktop();

// Tells the desktop which program the next window is, so that it finds the icon and the name.
void hint_application(const char* name);

// On X11 and Windows a window is measured in pixels, and a program must enlarge what it shows on a dense
// screen. On Wayland and macOS it is measured in points, and the desktop gives each point more pixels.
struct Screen {
  float scale = 1;                 // by which the program must enlarge
  std::optional<glm::ivec2> size;  // in a window's measure
};

Screen main_screen();

}  // namespace kinelab::platform
