#include "app/window/overlays.hpp"

#include <fmt/core.h>

namespace kinelab::app {

namespace {

// `place` runs from 0 to 1 across and down the area.
void begin_overlay(const char* name, const Area& area, glm::vec2 place, float width) {
  const float margin = scaled(10);
  ImGui::SetNextWindowPos(im(area.corner + margin + place * (area.size - 2 * margin)), ImGuiCond_Always,
                          im(place));
  ImGui::SetNextWindowSize({std::min(width, area.size.x - 2 * margin), 0});
  ImGui::SetNextWindowBgAlpha(0.95F);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, scaled(6));
  ImGui::Begin(
      name, nullptr,
      ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar();
}

void help_row(std::string_view input, std::string_view effect) {
  const float left = ImGui::GetCursorPosX();
  paragraph(input, colors::warning);
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + scaled(118));
  paragraph(effect);
}

}  // namespace

void draw_help(const Area& scene_area, const Declaration& scene) {
  begin_overlay("help", scene_area, {0.5F, 0.5F}, scaled(780));
  if (ImGui::BeginTable("columns", 2)) {
    ImGui::TableNextColumn();
    heading(std::filesystem::path(scene.name).filename().string());
    paragraph(scene.summary, colors::muted);
    for (const Key& key : keys_of(scene)) help_row(key.name, key.help);
    if (!scene.mouse.empty()) help_row("Mouse", scene.mouse);
    ImGui::TableNextColumn();
    heading("Everywhere");
    constexpr std::pair<const char*, const char*> rows[] = {{"Arrows, drag", "Orbit the camera"},
                                                            {"Shift-drag", "Slide it"},
                                                            {"+  -  wheel", "Zoom"},
                                                            {"Home", "Put the camera back"},
                                                            {"Space", "Pause"},
                                                            {".", "One step"},
                                                            {"Backspace", "Restart"},
                                                            {"Tab", "Hide the panels"},
                                                            {"F12", "Save a screenshot"},
                                                            {"Ctrl+N", "New scene"},
                                                            {"Ctrl+O", "Open a file"},
                                                            {"Ctrl+S", "Save a scene file"},
                                                            {"Ctrl+Z, Ctrl+Y", "Undo, redo"},
                                                            {"Ctrl+Q", "Quit"},
                                                            {"F1", "Close this help"}};
    for (const auto& [input, effect] : rows) help_row(input, effect);
    ImGui::EndTable();
  }
  ImGui::End();
}

void draw_profiler(const Area& scene_area, const Display& display, double drawing_milliseconds,
                   bool is_hurried) {
  begin_overlay("profiler", scene_area, {1, 1}, scaled(260));
  const std::pair<const char*, double> parts[] = {
      {"Solver", display.profile.solver},
      {"Contact", display.profile.contact},
      {"Drawing", display.profile.listing + drawing_milliseconds}};
  double longest = 1000.0 / 60;
  for (const auto& part : parts) longest = std::max(longest, part.second);
  for (const auto& [name, milliseconds] : parts) {
    row_label(name);
    ImGui::ProgressBar(static_cast<float>(milliseconds / longest), {-1, 0},
                       fmt::format("{:.1f} ms", milliseconds).c_str());
  }
  paragraph(
      fmt::format("Snapshots take {:.0f} MB.{}", static_cast<double>(display.snapshot_bytes) / (1 << 20),
                  is_hurried ? " Drawing is at lower quality, to keep up." : ""),
      colors::muted);
  ImGui::End();
}

void draw_notices(const Area& scene_area, std::span<const Notice> notices) {
  if (notices.empty()) return;
  float width = 0;
  for (const Notice& notice : notices)
    width = std::max(width, ImGui::CalcTextSize(notice.text.c_str()).x + scaled(28));
  begin_overlay("notices", scene_area, {0.5F, 0}, std::min(width, scaled(620)));
  for (const Notice& notice : notices) paragraph(notice.text, notice.is_error ? colors::error : colors::text);
  ImGui::End();
}

}  // namespace kinelab::app
