#include "app/window/style.hpp"

#include <cmath>
#include <glm/common.hpp>

#include "render/embedded.hpp"

namespace kinelab::app {

namespace {

constexpr float font_size = 16;

ImVec4 with_alpha(ImVec4 color, float alpha) { return {color.x, color.y, color.z, alpha}; }

void load_font(float scale, float density) {
  // Latin, Greek, Cyrillic, punctuation, raised digits, arrows and the minus sign.
  static const ImWchar ranges[] = {0x20,   0x17f,  0x370,  0x4ff,  0x200b, 0x2026, 0x2070,
                                   0x207b, 0x2190, 0x21bb, 0x2212, 0x2212, 0};
  const std::string_view font = render::embedded_font();
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  atlas.AddFontFromMemoryTTF(const_cast<char*>(font.data()), static_cast<int>(font.size()),
                             std::round(font_size * scale) * density, &config, ranges);
  ImGui::GetIO().FontGlobalScale = 1 / density;
}

}  // namespace

ImVec4 colors::series(std::size_t index, float alpha) {
  const ImVec4 all[] = {{0.96F, 0.45F, 0.37F, 1}, {0.35F, 0.80F, 0.56F, 1}, accent,
                        {0.98F, 0.80F, 0.40F, 1}, {0.72F, 0.56F, 0.98F, 1}, {0.32F, 0.82F, 0.86F, 1}};
  return with_alpha(all[index % std::size(all)], alpha);
}

void apply_style(float scale, float density) {
  load_font(scale, density);
  ImGuiStyle style;
  style.WindowPadding = {12, 10};
  style.FramePadding = {7, 4};
  style.ItemSpacing = {6, 5};
  style.IndentSpacing = 10;
  style.ScrollbarSize = 10;
  style.GrabMinSize = 8;
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.TabRounding = 4;
  style.PopupRounding = style.ChildRounding = 6;
  style.ScaleAllSizes(scale);
  const auto paint = [&](const ImVec4& color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = color;
  };
  paint(colors::text, {ImGuiCol_Text});
  paint(colors::muted, {ImGuiCol_TextDisabled});
  paint(colors::panel, {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg});
  paint({0.09F, 0.10F, 0.13F, 1}, {ImGuiCol_PopupBg});
  paint(colors::field, {ImGuiCol_FrameBg, ImGuiCol_Header, ImGuiCol_Separator, ImGuiCol_Border,
                        ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
  paint({0.23F, 0.26F, 0.32F, 1},
        {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_HeaderHovered});
  paint({0.29F, 0.33F, 0.41F, 1}, {ImGuiCol_ButtonHovered, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrab});
  paint({0.20F, 0.40F, 0.72F, 1}, {ImGuiCol_ButtonActive, ImGuiCol_PlotHistogram});
  paint(colors::accent, {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark});
  paint({0, 0, 0, 0.5F}, {ImGuiCol_ModalWindowDimBg});
  ImGui::GetStyle() = style;
}

float scaled(float length) { return std::round(length * ImGui::GetFontSize() / font_size); }

void begin_panel(const char* name, const Area& area, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(im(area.corner));
  ImGui::SetNextWindowSize(im(area.size));
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus |
                   ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoScrollWithMouse);
}

bool begin_dialog(const char* title, bool must_open, glm::vec2 size) {
  if (must_open) ImGui::OpenPopup(title);
  if (!ImGui::IsPopupOpen(title)) return false;
  const glm::vec2 window = vec(ImGui::GetIO().DisplaySize);
  ImGui::SetNextWindowPos(im(window / 2.0F), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(im(glm::min(0.9F * window, glm::vec2(scaled(size.x), scaled(size.y)))));
  return ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

std::optional<int> dialog_buttons(std::initializer_list<const char*> labels) {
  std::optional<int> chosen;
  int place = 0;
  ImGui::Spacing();
  for (const char* label : labels) {
    if (ImGui::Button(label, {scaled(104), 0})) chosen = place;
    ImGui::SameLine();
    ++place;
  }
  if (ImGui::Button("Cancel", {scaled(104), 0}) || is_escape_down()) chosen = place;
  if (chosen) ImGui::CloseCurrentPopup();
  return chosen;
}

void paragraph(std::string_view text, const ImVec4& color) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::PushTextWrapPos(0);
  ImGui::TextUnformatted(text.data(), text.data() + text.size());
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
}

void heading(std::string_view text) {
  ImGui::Dummy({0, scaled(3)});
  paragraph(text, colors::accent);
}

void tooltip(std::string_view text) {
  if (!ImGui::IsItemHovered() || ImGui::IsAnyItemActive()) return;
  ImGui::SetNextWindowSize({scaled(320), 0});
  ImGui::BeginTooltip();
  paragraph(text);
  ImGui::EndTooltip();
}

std::string as_label(std::string_view text) {
  std::string label;
  for (const char c : text)
    label += c == '#' ? std::string("#\u200b") : std::string{c};  // a space of no width
  return label;
}

void row_label(const char* name) {
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(name);
  ImGui::SameLine(left + scaled(84));
  ImGui::SetNextItemWidth(-1);
}

bool is_escape_down() {
#if IMGUI_VERSION_NUM < 18700
  return ImGui::IsKeyDown(ImGui::GetKeyIndex(ImGuiKey_Escape));
#else
  return ImGui::IsKeyDown(ImGuiKey_Escape);
#endif
}

bool wide_button(const char* label) { return ImGui::Button(label, {-1, 0}); }

bool toggle_button(const char* label, bool is_on, float width) {
  const ImVec4 color = is_on ? ImGui::GetStyleColorVec4(ImGuiCol_ButtonActive) : with_alpha(colors::field, 0);
  ImGui::PushStyleColor(ImGuiCol_Button, color);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, is_on ? color : colors::field);
  const bool is_clicked = ImGui::Button(label, {width, 0});
  ImGui::PopStyleColor(2);
  return is_clicked;
}

}  // namespace kinelab::app
