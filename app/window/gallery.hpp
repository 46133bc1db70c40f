#pragma once

#include <array>
#include <map>

#include "app/window/style.hpp"
#include "app/workbench/catalogue.hpp"
#include "render/gl_object.hpp"

namespace kinelab::app {

// Every scene and example as a picture, under a field to search them with.
class Gallery {
 public:
  // Clears the search, and gives it the keyboard.
  void show();
  // Fills the rest of the present window. Gives the name of a scene that was chosen.
  std::optional<std::string> draw(const std::string& open_scene);

 private:
  bool draw_card(const CatalogueEntry& entry, float width, bool is_marked);
  // Null if the scene has no picture.
  const render::GlTexture* picture_of(const std::string& name);

  std::array<char, 128> query_{};
  bool wants_keyboard_ = false;
  std::map<std::string, render::GlTexture> pictures_;
};

}  // namespace kinelab::app
