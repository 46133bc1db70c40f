#include "app/window/platform.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <glad/gl.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <cctype>
#include <glm/common.hpp>
#include <map>
#include <stdexcept>

#include "app/window/style.hpp"
#include "platform/advice.hpp"
#include "platform/desktop.hpp"
#include "render/context.hpp"
#include "render/target.hpp"

namespace kinelab::app {

namespace {

[[noreturn]] void fail(std::string_view what, std::string_view advice) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  const std::string message = fmt::format("{} ({}); {}", what, cause ? cause : "no cause given", advice);
  glfwTerminate();
  throw std::runtime_error(message);
}

// Pixels for each unit of the window's size.
float pixel_density(GLFWwindow* window) {
  int units = 0, pixels = 0;
  // X11 may resize the window between two questions.
  for (int units_before = -1; units != units_before;) {
    glfwGetWindowSize(window, &units_before, nullptr);
    glfwGetFramebufferSize(window, &pixels, nullptr);
    glfwGetWindowSize(window, &units, nullptr);
  }
  // In steps, so that the rounding of a size does not make the font anew whenever the window is resized.
  return units > 0
             ? std::max(std::round(8.0F * static_cast<float>(pixels) / static_cast<float>(units)) / 8, 1.0F)
             : 1;
}

Platform& owner(GLFWwindow* window) { return *static_cast<Platform*>(glfwGetWindowUserPointer(window)); }

// Before version 1.87, ImGui misses a key that goes down and up again within one frame.
void tell_imgui([[maybe_unused]] int key, [[maybe_unused]] bool is_down) {
#if IMGUI_VERSION_NUM < 18700
  ImGui::GetIO().KeysDown[key] = is_down;
#endif
}

// Keys that type no character.
std::string name_of_control_key(int key, int scancode, int modifiers) {
  if ((modifiers & GLFW_MOD_CONTROL) != 0) {
    const char* letter = glfwGetKeyName(key, scancode);
    if (letter == nullptr) return "";
    const bool is_redo = (modifiers & GLFW_MOD_SHIFT) != 0 && std::string_view(letter) == "z";
    return std::string(is_redo ? "ctrl+shift+" : "ctrl+") + letter;
  }
  static const std::map<int, std::string> names{{GLFW_KEY_LEFT, "left"},
                                                {GLFW_KEY_RIGHT, "right"},
                                                {GLFW_KEY_UP, "up"},
                                                {GLFW_KEY_DOWN, "down"},
                                                {GLFW_KEY_BACKSPACE, "backspace"},
                                                {GLFW_KEY_TAB, "tab"},
                                                {GLFW_KEY_F1, "f1"},
                                                {GLFW_KEY_F12, "f12"},
                                                {GLFW_KEY_ESCAPE, "escape"},
                                                {GLFW_KEY_HOME, "home"}};
  return names.contains(key) ? names.at(key) : "";
}

}  // namespace

std::string name_of_typed_key(unsigned character, int place) {
  if (character == ' ') return "space";
  if (character == '=') return "+";
  const int c = character < 128 ? std::tolower(static_cast<int>(character)) : 0;
  if (std::isalnum(c) != 0 || c == '+' || c == '-' || c == '.') return {static_cast<char>(c)};
  return place >= '0' && place <= '9' ? std::string{static_cast<char>(place)} : "";
}

Platform::Platform(glm::vec2 size, float scale) : fixed_scale_(scale) {
  if (!platform::connect_to_desktop()) fail("there is no display", "'kinelab run' works without one");
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);  // macOS has no other kind
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  platform::hint_application("kinelab");
  const platform::Screen screen = platform::main_screen();
  glm::ivec2 whole = size * (scale > 0 ? scale : screen.scale);
  whole = glm::min(whole, screen.size.value_or(whole));
  window_ = glfwCreateWindow(whole.x, whole.y, "kinelab", nullptr, nullptr);
  if (window_ == nullptr) fail("cannot open a window with OpenGL 3.3", platform::advice::opengl);
  glfwSetWindowSizeLimits(window_, 640, 400, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);
  render::load_opengl(glfwGetProcAddress);
  listen();

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForOpenGL(window_, true);  // it passes each event on to the callbacks above
  ImGui_ImplOpenGL3_Init("#version 330");
  ImGui_ImplOpenGL3_CreateDeviceObjects();
}

Platform::~Platform() {
  glfwPollEvents();  // on Wayland, GLFW 3.4 may crash as it ends if it has not polled since the last frame
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
  glfwTerminate();
}

void Platform::add(Input input) {
  input.position = mouse_;
  if (input.kind != Input::Kind::key || !input.text.empty()) inputs_.push_back(std::move(input));
}

void Platform::listen() {
  using enum Input::Kind;
  glfwSetWindowUserPointer(window_, this);
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int code, int scancode, int action, int modifiers) {
    if (action == GLFW_RELEASE) return;
    owner(window).last_key_ = code;
    if (code != GLFW_KEY_UNKNOWN) owner(window).tapped_keys_.push_back(code);
    owner(window).add({key, name_of_control_key(code, scancode, modifiers)});
  });
  glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) {
    owner(window).add({key, name_of_typed_key(character, owner(window).last_key_)});
  });
  glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
    owner(window).mouse_ = {x, y};
    owner(window).add({move});
  });
  glfwSetCursorEnterCallback(window_, [](GLFWwindow* window, int /*has_entered*/) {
    glm::dvec2 at;
    glfwGetCursorPos(window, &at.x, &at.y);
    owner(window).mouse_ = at;
  });
  glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int code, int action, int modifiers) {
    Input input{action == GLFW_PRESS ? press : release};
    if (code == GLFW_MOUSE_BUTTON_RIGHT || (modifiers & GLFW_MOD_CONTROL) != 0)
      input.button = Input::Button::secondary;
    if (code == GLFW_MOUSE_BUTTON_MIDDLE || (modifiers & GLFW_MOD_SHIFT) != 0)
      input.button = Input::Button::pan;
    owner(window).add(input);
  });
  glfwSetScrollCallback(window_, [](GLFWwindow* window, double /*x*/, double y) {
    owner(window).add({.kind = wheel, .clicks = static_cast<float>(y)});
  });
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    owner(window).add({drop, paths[count - 1]});
  });
}

const std::vector<Input>& Platform::wait(double seconds) {
  inputs_.clear();
  glfwWaitEventsTimeout(seconds);
  return inputs_;
}

void Platform::wake() { glfwPostEmptyEvent(); }

bool Platform::is_visible() const { return glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == 0; }

void Platform::begin_frame() {
  const float scale = fixed_scale_ > 0 ? fixed_scale_ : platform::main_screen().scale;
  const float density = pixel_density(window_);
  if (scale != scale_ || density != density_) {
    // Only the font is made again: version 1.86 would take its new buffers to be as large as the old ones.
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    apply_style(scale_ = scale, density_ = density);
    ImGui_ImplOpenGL3_CreateFontsTexture();
  }
  for (const int key : tapped_keys_) tell_imgui(key, true);
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
}

void Platform::end_frame(sim::Image* screenshot) {
  ImGui::Render();
  for (const int key : tapped_keys_) tell_imgui(key, glfwGetKey(window_, key) == GLFW_PRESS);
  tapped_keys_.clear();
  glm::ivec2 pixels;
  glfwGetFramebufferSize(window_, &pixels.x, &pixels.y);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glViewport(0, 0, pixels.x, pixels.y);
  glClearColor(colors::panel.x, colors::panel.y, colors::panel.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  if (screenshot != nullptr) {
    *screenshot = sim::Image(pixels.x, pixels.y, 3);
    render::read_framebuffer(pixels.x, pixels.y, 3, screenshot->bytes);
  }
  glfwSwapBuffers(window_);
}

bool Platform::take_close_request() {
  if (glfwWindowShouldClose(window_) == 0) return false;
  glfwSetWindowShouldClose(window_, GLFW_FALSE);
  if (!is_visible()) glfwRestoreWindow(window_);
  return true;
}

void Platform::set_title(const std::string& title) {
  if (title != title_) glfwSetWindowTitle(window_, (title_ = title).c_str());
}

glm::vec2 Platform::size() const {
  glm::ivec2 pixels;
  glfwGetWindowSize(window_, &pixels.x, &pixels.y);
  return glm::vec2(pixels) / (scale_ > 0 ? scale_ : 1);
}

}  // namespace kinelab::app
