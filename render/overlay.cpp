#include "render/overlay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "render/draw/letters.hpp"
#include "render/embedded.hpp"

namespace kinelab::render {

namespace {

// The printable part of Latin-1, and the small Greek letters.
struct Range {
  char32_t first;
  int count;
};
constexpr Range ranges[] = {{U' ', 224}, {U'α', 25}};

int glyph_of(char32_t letter) {
  int first_glyph = 0;
  for (const Range& range : ranges) {
    if (letter - range.first < static_cast<char32_t>(range.count))
      return first_glyph + static_cast<int>(letter - range.first);
    first_glyph += range.count;
  }
  return '?' - ' ';
}

}  // namespace

void Overlay::bake_font(int pixels) {
  em_ = static_cast<float>(pixels);
  atlas_size_ = 20 * (pixels + 2);
  // The last row is solid, for filled rectangles.
  std::vector<unsigned char> coverage(static_cast<std::size_t>(atlas_size_) * atlas_size_, 255);
  stbtt_pack_context packer;
  stbtt_PackBegin(&packer, coverage.data(), atlas_size_, atlas_size_ - 1, 0, 1, nullptr);
  glyphs_.clear();
  for (const Range& range : ranges) {
    glyphs_.resize(glyphs_.size() + range.count);
    stbtt_PackFontRange(&packer, reinterpret_cast<const unsigned char*>(embedded_font().data()), 0, em_,
                        static_cast<int>(range.first), range.count, &glyphs_[glyphs_.size() - range.count]);
  }
  stbtt_PackEnd(&packer);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, atlas_size_, atlas_size_, 0, GL_RED, GL_UNSIGNED_BYTE,
               coverage.data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  const GLint everywhere[] = {GL_RED, GL_RED, GL_RED, GL_RED};
  glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, everywhere);
}

float Overlay::write(std::string_view text, glm::vec2 at, Color color) {
  constexpr int most_letters = 200;
  glm::vec2 pen(at.x, at.y + 0.3F * em_);
  for (int i = 0; i < most_letters && !text.empty(); ++i) {
    const char32_t letter = take_letter(text);
    stbtt_aligned_quad quad;
    stbtt_GetPackedQuad(glyphs_.data(), atlas_size_, atlas_size_, glyph_of(letter), &pen.x, &pen.y, &quad, 1);
    quads_.push_back({{quad.x0, quad.y0, quad.x1, quad.y1}, {quad.s0, quad.t0, quad.s1, quad.t1}, color});
  }
  return pen.x - at.x;
}

float Overlay::width_of(std::string_view text) {
  const std::size_t count = quads_.size();
  const float width = write(text, {}, {});
  quads_.resize(count);
  return width;
}

void Overlay::fill(glm::vec2 from, glm::vec2 to, Color color) {
  const float solid = 1 - 0.5F / static_cast<float>(atlas_size_);
  quads_.push_back({glm::round(glm::vec4(from, to)), glm::vec4(solid), color});
}

void Overlay::add_legend(const DrawList& list, Color ink, Color paper) {
  const auto indent = [&](const LegendEntry& entry) { return entry.swatch.a > 0 ? 1.1F * em_ : 0; };
  float widest = 0;
  for (const LegendEntry& entry : list.legend)
    widest = std::max(widest, indent(entry) + width_of(entry.text));
  const float line = 1.3F * em_;
  fill(glm::vec2(0.5F * em_), {1.5F * em_ + widest, em_ + line * static_cast<float>(list.legend.size())},
       paper);
  glm::vec2 at(em_, 0.75F * em_ + line / 2);
  for (const LegendEntry& entry : list.legend) {
    fill(at - glm::vec2(0, 0.35F * em_), at + glm::vec2(0.7F, 0.35F) * em_, entry.swatch);
    write(entry.text, at + glm::vec2(indent(entry), 0), ink);
    at.y += line;
  }
}

void Overlay::add_color_bar(const ColorBar& bar, glm::vec2 size, Color ink, Color paper) {
  const float width = std::max(width_of(bar.title), 4.6F * em_);
  const glm::vec2 corner(size.x - em_ - width, em_);
  const float top = corner.y + 1.7F * em_;
  const float height = std::round(std::min(8 * em_, size.y / 2));
  fill(corner - em_ / 2, {size.x - em_ / 2, top + height + 0.8F * em_}, paper);
  write(bar.title, corner + glm::vec2(0, 0.4F * em_), ink);
  for (int row = 0; row < static_cast<int>(height); ++row) {
    const float y = top + static_cast<float>(row);
    fill({corner.x, y}, {corner.x + 0.9F * em_, y + 1},
         color_at(bar.colors, 1 - static_cast<float>(row) / height));
  }
  const int gaps =
      bar.is_logarithmic ? std::max(static_cast<int>(std::lround(std::log10(bar.high / bar.low))), 1) : 2;
  for (int tick = 0; tick <= gaps; ++tick) {
    const float share = static_cast<float>(tick) / static_cast<float>(gaps);
    const float value = bar.is_logarithmic ? bar.high * std::pow(bar.low / bar.high, share)
                                           : glm::mix(bar.high, bar.low, share);
    write(fmt::format("{:.3g}", value), {corner.x + 1.3F * em_, top + share * height}, ink);
  }
}

void Overlay::draw(const DrawList& list, const glm::mat4& view_projection, glm::vec2 size, Shaders& shaders) {
  if (list.labels.empty() && list.legend.empty() && list.color_bar.colors.empty()) return;
  bind_texture(image_unit, GL_TEXTURE_2D, atlas_);
  const float em = std::round(std::clamp(std::min(size.y, size.x) / 38, 13.0F, 160.0F));
  if (em != em_) bake_font(static_cast<int>(em));

  const bool is_dark = list.stage.backdrop != Backdrop::studio;
  const Color ink = is_dark ? palette::cream : palette::ink;
  const Color paper = is_dark ? Color(0, 0, 0, 0.88F) : Color(1, 1, 1, 0.88F);
  quads_.clear();
  for (const Label& label : list.labels) {
    const glm::vec4 clip = view_projection * glm::vec4(label.position, 1);
    if (clip.w <= 0) continue;
    const glm::vec2 at = (glm::vec2(clip.x, -clip.y) / clip.w + 1.0F) / 2.0F * size;
    write(label.text, at - glm::vec2(width_of(label.text) / 2, 0), label.color);
  }
  if (!list.legend.empty()) add_legend(list, ink, paper);
  if (!list.color_bar.colors.empty()) add_color_bar(list.color_bar, size, ink, paper);

  shaders.use("quad.vert", "quad.frag").set("view_projection", glm::ortho(0.0F, size.x, size.y, 0.0F));
  gpu_quads_.draw(quads_);
}

}  // namespace kinelab::render
