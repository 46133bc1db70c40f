#pragma once

#include "app/scene_file/additions.hpp"
#include "app/window/file_dialog.hpp"
#include "app/workbench/runner.hpp"

namespace kinelab::app {

// The Add button of a scene file, and the dialogs that ask what a new thing needs.
class AddMenu {
 public:
  explicit AddMenu(Runner& runner) : runner_(runner) {}

  // True if the wind was chosen, which is a key of the world.
  bool draw_button(const Draft& draft, float width);
  // Asks what a mesh is to be. False if the file is no mesh.
  bool offer_mesh(const std::filesystem::path& file);
  void draw_dialogs(const Display& display);

 private:
  void add(std::vector<NewThing> things);
  void choose_body(const Draft& draft, std::string body);
  void draw_selection_dialog(const Draft& draft);
  void draw_mesh_dialog(const SceneFile& file);

  Runner& runner_;
  FileDialog mesh_chooser_;
  std::filesystem::path mesh_;
  bool must_ask_mesh_ = false, must_ask_selection_ = false;

  // Of the pin, force or probe that is being added. Each selection that is ticked becomes a table.
  NewThing selector_;
  std::string body_, holder_;
  std::vector<NamedSelection> selections_;
  std::vector<bool> is_ticked_;
};

}  // namespace kinelab::app
