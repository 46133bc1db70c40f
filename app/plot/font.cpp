#include "app/plot/font.hpp"

#include <stb_truetype.h>

#include <cmath>
#include <vector>

#include "render/draw/letters.hpp"
#include "render/embedded.hpp"

namespace kinelab::app::plot {

namespace {

const stbtt_fontinfo* inter() {
  static const stbtt_fontinfo font = [] {
    stbtt_fontinfo info{};
    stbtt_InitFont(&info, reinterpret_cast<const unsigned char*>(render::embedded_font().data()), 0);
    return info;
  }();
  return &font;
}

int glyph_for(char32_t letter) { return stbtt_FindGlyphIndex(inter(), static_cast<int>(letter)); }

// In ems. A letter that the font lacks gets the room that an SVG's viewer may need for it.
double advance_of(char32_t letter) {
  if (glyph_for(letter) == 0) return 1;
  int units = 0;
  stbtt_GetGlyphHMetrics(inter(), glyph_for(letter), &units, nullptr);
  return static_cast<double>(units) * stbtt_ScaleForMappingEmToPixels(inter(), 1);
}

}  // namespace

std::u32string letters_of(std::string_view text) {
  std::u32string letters;
  while (!text.empty()) {
    const char32_t letter = render::take_letter(text);
    const bool is_control = letter < 0x20 || (letter >= 0x7F && letter < 0xA0);
    const bool is_no_letter =
        (letter >= 0xD800 && letter < 0xE000) || letter == 0xFFFE || letter == 0xFFFF || letter > 0x10FFFF;
    letters += is_control || is_no_letter ? U' ' : letter;
  }
  return letters;
}

double text_width(std::u32string_view text, double size) {
  double ems = 0;
  for (const char32_t letter : text) ems += advance_of(letter);
  return ems * size;
}

std::u32string shortened(std::u32string text, double size, double width) {
  constexpr double rounding = 1e-6;  // the caller may have worked the size out from the width
  if (text_width(text, size) <= width + rounding) return text;
  double room = width / size - advance_of(U'…');
  if (room < 0) return {};
  std::size_t head = 0, tail = 0;
  while (head + tail < text.size()) {
    const bool is_heads_turn = head <= tail;
    room -= advance_of(text[is_heads_turn ? head : text.size() - 1 - tail]);
    if (room < 0) break;
    ++(is_heads_turn ? head : tail);
  }
  return text.substr(0, head) + U'…' + text.substr(text.size() - tail);
}

void trace_text(std::u32string_view text, double size, glm::dvec2 pen,
                const std::function<void(int, int, float)>& cover) {
  const float scale = stbtt_ScaleForMappingEmToPixels(inter(), static_cast<float>(size));
  const auto baseline = static_cast<int>(std::lround(pen.y));  // on a pixel's edge, for sharp letters
  std::vector<unsigned char> bitmap;
  for (const char32_t letter : text) {
    const auto column = static_cast<int>(std::floor(pen.x));
    const auto shift = static_cast<float>(pen.x - column);
    pen.x += size * advance_of(letter);
    int left = 0, top = 0, right = 0, bottom = 0;
    stbtt_GetGlyphBitmapBoxSubpixel(inter(), glyph_for(letter), scale, scale, shift, 0, &left, &top, &right,
                                    &bottom);
    const int columns = right - left, rows = bottom - top;
    if (columns <= 0 || rows <= 0) continue;
    bitmap.assign(static_cast<std::size_t>(columns) * rows, 0);
    stbtt_MakeGlyphBitmapSubpixel(inter(), bitmap.data(), columns, rows, columns, scale, scale, shift, 0,
                                  glyph_for(letter));
    for (int i = 0; i < columns * rows; ++i)
      cover(column + left + i % columns, baseline + top + i / columns, static_cast<float>(bitmap[i]) / 255);
  }
}

}  // namespace kinelab::app::plot
