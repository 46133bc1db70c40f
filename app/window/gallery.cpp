#include "app/window/gallery.hpp"

#include <cmath>

#include "app/assets.hpp"
#include "sim/io/image.hpp"

namespace kinelab::app {

namespace {

constexpr float least_card_width = 190;      // at a scale of 1
constexpr float picture_shape = 10.0F / 16;  // height over width, as scripts/make-pictures makes them
constexpr int summary_lines = 3;

}  // namespace

void Gallery::show() {
  query_ = {};
  wants_keyboard_ = true;
}

const render::GlTexture* Gallery::picture_of(const std::string& name) {
  if (const auto known = pictures_.find(name); known != pictures_.end()) return &known->second;
  const std::string_view file = embedded_asset(name + ".jpg");
  if (file.empty()) return nullptr;
  const sim::Image image = sim::decode_image(file, name);
  const render::GlTexture& texture = pictures_[name];
  render::bind_texture(render::image_unit, GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image.width, image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               image.bytes.data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glTexParameteri(GL_TEXTURE_2D, axis, GL_CLAMP_TO_EDGE);
  return &texture;
}

bool Gallery::draw_card(const CatalogueEntry& entry, float width, bool is_marked) {
  const float margin = scaled(7), line = ImGui::GetTextLineHeight(), rounding = scaled(6);
  const float small = 0.875F * line, picture_height = std::round(picture_shape * width);
  const Area card{vec(ImGui::GetCursorScreenPos()),
                  {width, picture_height + 2 * margin + line + summary_lines * small}};
  const bool is_chosen = ImGui::InvisibleButton(entry.name.c_str(), im(card.size));
  if (!ImGui::IsItemVisible()) return is_chosen;
  tooltip(entry.summary + ". " + entry.advice);

  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const ImU32 fill = ImGui::GetColorU32(ImGui::IsItemHovered() ? ImGuiCol_FrameBgHovered : ImGuiCol_FrameBg);
  canvas.AddRectFilled(im(card.corner), im(card.end()), fill, rounding);
  if (const render::GlTexture* picture = picture_of(entry.name)) {
    canvas.AddImageRounded((ImTextureID) static_cast<std::intptr_t>(*picture), im(card.corner),
                           im(card.corner + glm::vec2(width, picture_height)), {0, 0}, {1, 1}, IM_COL32_WHITE,
                           rounding, ImDrawFlags_RoundCornersTop);
  }
  const glm::vec2 text = card.corner + glm::vec2(margin, picture_height + margin / 2);
  const ImVec4 room(text.x, text.y, card.end().x - margin,
                    text.y + line + margin / 2 + summary_lines * small);
  canvas.AddText(nullptr, 0, im(text), ImGui::GetColorU32(colors::text), entry.name.c_str(), nullptr, 0,
                 &room);
  canvas.AddText(nullptr, small, {text.x, text.y + line + margin / 2}, ImGui::GetColorU32(colors::muted),
                 entry.summary.c_str(), nullptr, width - 2 * margin, &room);
  if (is_marked)
    canvas.AddRect(im(card.corner), im(card.end()), ImGui::GetColorU32(colors::accent), rounding, 0,
                   scaled(2));
  return is_chosen;
}

std::optional<std::string> Gallery::draw(const std::string& open_scene) {
  if (std::exchange(wants_keyboard_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-1);
  const bool is_entered = ImGui::InputTextWithHint(
      "##search", "Search for wind, rope, skin…   Enter opens the first, and Esc goes back", query_.data(),
      query_.size(), ImGuiInputTextFlags_EnterReturnsTrue);
  const bool is_searching = query_[0] != '\0';
  const std::vector<CatalogueEntry> entries = search_catalogue(query_.data());
  std::optional<std::string> chosen;
  if (is_entered && is_searching && !entries.empty()) chosen = entries[0].name;
  wants_keyboard_ = is_entered;

  ImGui::BeginChild("cards", {0, 0}, false,
                    ImGuiWindowFlags_NoNav | ImGuiWindowFlags_AlwaysVerticalScrollbar);
  const float gap = scaled(10), room = ImGui::GetContentRegionAvail().x;
  const int columns = std::max(static_cast<int>(room / scaled(least_card_width + 10)), 1);
  const float width = std::floor(room / static_cast<float>(columns)) - gap;
  if (entries.empty()) paragraph("No scene has all of those words.", colors::muted);
  int column = 0;
  for (std::size_t i = 0; i < entries.size(); ++i, ++column) {
    const bool starts_examples = entries[i].is_example && (i == 0 || !entries[i - 1].is_example);
    if (i == 0 || (starts_examples && !is_searching)) {
      heading(is_searching ? "Found" : starts_examples ? "Examples to edit" : "Scenes");
      column = 0;
    }
    if (column % columns > 0) ImGui::SameLine(0, gap);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {gap, gap});
    if (draw_card(entries[i], width, is_searching ? i == 0 : entries[i].name == open_scene))
      chosen = entries[i].name;
    ImGui::PopStyleVar();
  }
  ImGui::EndChild();
  return chosen;
}

}  // namespace kinelab::app
