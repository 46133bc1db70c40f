#pragma once

#include <glm/vec2.hpp>
#include <string>
#include <vector>

#include "sim/io/image.hpp"

struct GLFWwindow;

namespace kinelab::app {

// One thing that the user did. These keep their order and place however slow a frame is.
struct Input {
  enum class Kind { key, press, move, release, wheel, drop };
  enum class Button { primary, secondary, pan };

  Kind kind;
  std::string text;       // a key's name, as for --press, or a dropped file's path
  glm::vec2 position{0};  // of the mouse, in the window
  Button button = Button::primary;
  float clicks = 0;  // of the wheel
};

// The name of a key that types a character, or "" if it means nothing. `place` is the character that the same
// key has on a US keyboard, which lets the digit row work on layouts that need Shift for digits.
std::string name_of_typed_key(unsigned character, int place);

// A GLFW window with an OpenGL context and Dear ImGui.
class Platform {
 public:
  // The size is at a scale of 1; a scale of 0 follows the desktop. Throws std::runtime_error if there is no
  // display or no OpenGL.
  Platform(glm::vec2 size, float scale);
  Platform(const Platform&) = delete;
  Platform& operator=(const Platform&) = delete;
  ~Platform();

  // Waits this long at most for input or for wake(), which any thread may call.
  const std::vector<Input>& wait(double seconds);
  static void wake();

  // False while the window is minimised.
  bool is_visible() const;
  void begin_frame();
  // Draws the panels, and reads the whole window back if asked to.
  void end_frame(sim::Image* screenshot);

  // True once each time that the user asks to close the window, which is then shown if it was minimised.
  bool take_close_request();
  void set_title(const std::string& title);
  glm::vec2 size() const;

 private:
  void listen();
  void add(Input input);

  GLFWwindow* window_ = nullptr;
  float fixed_scale_, scale_ = 0, density_ = 0;
  std::string title_;
  std::vector<Input> inputs_;
  std::vector<int> tapped_keys_;  // since the last frame
  glm::vec2 mouse_{0};
  int last_key_ = 0;
};

}  // namespace kinelab::app
