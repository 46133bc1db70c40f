#include "platform/desktop.hpp"

#include <GLFW/glfw3.h>

#include <cstdlib>
#include <string_view>

namespace kinelab::platform {

namespace {

#ifdef __APPLE__
constexpr bool is_macos = true;
#else
constexpr bool is_macos = false;
#endif

bool is_wayland() {
#ifdef GLFW_PLATFORM_WAYLAND
  return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND;
#else  // before 3.4, GLFW is built for one kind of desktop
  return std::string_view(glfwGetVersionString()).find("Wayland") != std::string_view::npos;
#endif
}

}  // namespace

bool connect_to_desktop() {
#ifdef GLFW_PLATFORM_WAYLAND
  // GLFW would try Wayland first, whose library complains on standard error where there is none.
  if (glfwPlatformSupported(GLFW_PLATFORM_X11) && std::getenv("WAYLAND_DISPLAY") == nullptr)
    glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
  return glfwInit() == GLFW_TRUE;
}

void hint_application(const char* name) {
  glfwWindowHintString(GLFW_X11_CLASS_NAME, name);
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, name);
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, name);
#endif
}

Screen main_screen() {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr) return {};
  float scale = 1;
  glfwGetMonitorContentScale(monitor, &scale, nullptr);
  const GLFWvidmode* mode = glfwGetVideoMode(monitor);
  const glm::ivec2 size(mode->width, mode->height);
  if (is_wayland()) return {1, glm::ivec2(glm::vec2(size) / scale)};  // its modes are in pixels all the same
  return {is_macos ? 1 : scale, size};
}

}  // namespace kinelab::platform
