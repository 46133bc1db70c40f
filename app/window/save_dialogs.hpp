#pragma once

#include "app/window/file_dialog.hpp"
#include "app/workbench/runner.hpp"

namespace kinelab::app {

// Saves a scene file, and asks before anything that would lose its unsaved changes.
class SaveDialogs {
 public:
  explicit SaveDialogs(Runner& runner) : runner_(runner) {}

  // Does it if there is nothing to lose, and otherwise once the user has saved or agreed.
  void before_leaving(const Display& display, std::function<void()> leave);
  // Asks for a name if the scene has no file.
  void save(const Display& display);
  void save_as(const Display& display);
  void draw(const Display& display);

 private:
  enum class Stage { idle, checking, must_ask, asking, naming, saving };

  void await(Stage stage, std::function<bool(SceneEditor&)> work);
  void draw_question(const Display& display);
  void finish(bool leaves);

  Runner& runner_;
  Stage stage_ = Stage::idle;
  std::function<void()> leave_;
  std::future<bool> answer_;  // from the session's thread
  FileDialog name_dialog_;
};

}  // namespace kinelab::app
