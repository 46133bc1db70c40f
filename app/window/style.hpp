#pragma once

#include <imgui.h>

#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <string_view>

// The look of the panels, and the few widgets that all of them use.
namespace kinelab::app {

namespace colors {
inline const ImVec4 panel{0.118F, 0.133F, 0.165F, 1};
inline const ImVec4 field{0.180F, 0.204F, 0.251F, 1};
inline const ImVec4 text{0.90F, 0.91F, 0.93F, 1};
inline const ImVec4 muted{0.60F, 0.64F, 0.71F, 1};
inline const ImVec4 accent{0.36F, 0.62F, 0.98F, 1};
inline const ImVec4 warning{1.00F, 0.74F, 0.33F, 1};
inline const ImVec4 error{1.00F, 0.52F, 0.46F, 1};
// For the curves of a plot.
ImVec4 series(std::size_t index, float alpha = 1);
}  // namespace colors

// A part of the window, in its pixels from the top left.
struct Area {
  glm::vec2 corner{0}, size{0};

  glm::vec2 end() const { return corner + size; }
  bool contains(glm::vec2 p) const {
    return p.x >= corner.x && p.y >= corner.y && p.x < end().x && p.y < end().y;
  }
};

inline ImVec2 im(glm::vec2 v) { return {v.x, v.y}; }
inline glm::vec2 vec(ImVec2 v) { return {v.x, v.y}; }

// `density` is the pixels in each unit of length, for which the font is made.
void apply_style(float scale, float density);
// A length at a scale of 1, in the window's pixels.
float scaled(float length);

// A window with no frame that fills an area. End it with ImGui::End().
void begin_panel(const char* name, const Area& area, ImGuiWindowFlags flags = 0);

// A dialog in the middle of the window. The size is at a scale of 1, and a height of 0 fits the contents. If
// it gives true, end it with ImGui::EndPopup().
bool begin_dialog(const char* title, bool must_open, glm::vec2 size);
// A row of these buttons and Cancel, each of which closes the dialog. Gives the place of the one that was
// chosen, where Cancel and Escape come after the last.
std::optional<int> dialog_buttons(std::initializer_list<const char*> labels);

// Wrapped. Nothing in the text is special, as % is to ImGui::Text.
void paragraph(std::string_view text, const ImVec4& color = colors::text);
void heading(std::string_view text);
// For the last item.
void tooltip(std::string_view text);
// Text for an ImGui call that would cut it off at ##.
std::string as_label(std::string_view text);
// Starts a row with a name, and gives the rest of it to the next item.
void row_label(const char* name);
bool is_escape_down();
bool wide_button(const char* label);
bool toggle_button(const char* label, bool is_on, float width = 0);

}  // namespace kinelab::app
