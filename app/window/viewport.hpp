#pragma once

#include <deque>

#include "app/window/platform.hpp"
#include "app/window/style.hpp"
#include "app/workbench/runner.hpp"
#include "render/renderer.hpp"

namespace kinelab::app {

// The part of the window that shows the scene: one tile, or one for each run that is compared.
class Viewport {
 public:
  explicit Viewport(Runner& runner);

  // `is_over_scene` is false while a menu or dialog is open.
  void take_mouse(const Input& input, const Display& display, bool is_over_scene);
  // False unless the key is the camera's.
  bool take_key(const std::string& key, const Display& display);
  void draw(const Area& area, const Display& display, bool has_new_display, bool at_full_quality);

  // Throws, with the compiler's message, and then keeps the shaders that it had.
  void load_shaders(const std::string& folder);
  // With none, it gives up as much as it must to keep up.
  void set_quality(std::optional<render::Quality> quality) { quality_ = quality; }
  const Orbit& orbit() const { return orbit_; }
  double drawing_milliseconds() const { return milliseconds_; }
  // Whether it is drawing below full quality to keep up.
  bool is_hurried() const { return !quality_ && drawn_.haste > 0; }

 private:
  struct Tile {
    Area area;
    render::Renderer renderer;
  };
  // What the pictures were last drawn for.
  struct Drawn {
    glm::vec2 size{0};
    Orbit orbit;
    std::size_t tiles = 0;
    int haste = 0;

    bool operator==(const Drawn&) const = default;
  };
  enum class Claim { waiting, scene, camera };
  struct Gesture {
    std::size_t tile;
    glm::vec2 last;
    Input::Button button;
    std::shared_ptr<std::atomic<Claim>> claim;  // the scene answers on the other thread
  };

  void lay_out(const Area& area, const Display& display, std::size_t count);
  void render(const Display& display, int haste, bool has_new_lists);
  void show(const Display& display) const;
  void pace(double milliseconds);
  render::Camera camera(const Display& display, std::size_t tile) const;
  Pointer pointer(const Display& display, const Gesture& gesture, glm::vec2 position) const;
  void follow_gesture(const Display& display);
  void report_camera();

  Runner& runner_;
  std::deque<Tile> tiles_;
  Orbit orbit_;
  int orbit_serial_ = 0;
  std::optional<Gesture> gesture_;
  glm::vec2 mouse_{0};
  Drawn drawn_;
  std::string shader_folder_;
  std::optional<render::Quality> quality_;
  int haste_;  // how much quality is given up while things move
  int frames_at_haste_ = 0;
  double milliseconds_ = 0, last_change_ = 0;
};

}  // namespace kinelab::app
