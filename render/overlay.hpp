#pragma once

#include <stb_truetype.h>

#include "render/draw/draw_list.hpp"
#include "render/quads.hpp"
#include "render/shaders.hpp"

namespace kinelab::render {

// The text of a picture: its labels, legend and colour bar.
class Overlay {
 public:
  void draw(const DrawList& list, const glm::mat4& view_projection, glm::vec2 size, Shaders& shaders);

 private:
  void bake_font(int pixels);
  // From the left end of the line's middle, in pixels from the top left. Gives the width.
  float write(std::string_view text, glm::vec2 at, Color color);
  float width_of(std::string_view text);
  void fill(glm::vec2 from, glm::vec2 to, Color color);
  void add_legend(const DrawList& list, Color ink, Color paper);
  void add_color_bar(const ColorBar& bar, glm::vec2 size, Color ink, Color paper);

  float em_ = 0;  // the font's height in pixels
  int atlas_size_ = 0;
  std::vector<stbtt_packedchar> glyphs_;
  GlTexture atlas_;
  std::vector<Quad> quads_;
  Quads gpu_quads_;
};

}  // namespace kinelab::render
