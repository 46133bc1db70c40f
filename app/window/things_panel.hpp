#pragma once

#include <set>

#include "app/window/add_menu.hpp"
#include "app/window/parameter_panel.hpp"
#include "app/window/save_dialogs.hpp"

namespace kinelab::app {

// A scene file's things, each with its own sliders, under the buttons that edit and save the file.
class ThingsPanel {
 public:
  ThingsPanel(Runner& runner, ParameterPanel& rows, AddMenu& add_menu, SaveDialogs& saving)
      : runner_(runner), rows_(rows), add_menu_(add_menu), saving_(saving) {}

  void draw(const Display& display);
  // The thing that was last unfolded.
  const std::string& selected() const { return selected_; }

 private:
  void draw_buttons(const Display& display, const Draft& draft);
  void draw_thing(const Display& display, const Draft& draft, const Thing& thing);
  void notice_new_things(const std::shared_ptr<const SceneFile>& file);

  Runner& runner_;
  ParameterPanel& rows_;
  AddMenu& add_menu_;
  SaveDialogs& saving_;
  std::shared_ptr<const SceneFile> file_;  // as last drawn
  std::set<std::string> unfolded_;
  std::string selected_;
};

}  // namespace kinelab::app
