#include "app/window/transport.hpp"

#include <fmt/core.h>

#include "app/window/motion_panel.hpp"

namespace kinelab::app {

namespace {

void key_button(Runner& runner, const char* label, const std::string& key, std::string_view help) {
  if (ImGui::Button(label, {scaled(62), 0})) runner.post([key](Session& session) { session.press(key); });
  tooltip(help);
  ImGui::SameLine();
}

void draw_speed(Runner& runner, const Display& display) {
  ImGui::SetNextItemWidth(scaled(48));
  if (ImGui::BeginCombo("##speed", fmt::format("{}×", display.speed).c_str(),
                        ImGuiComboFlags_NoArrowButton)) {
    for (const double speed : {0.1, 0.25, 0.5, 1.0, 2.0}) {
      if (ImGui::Selectable(fmt::format("{}×", speed).c_str(), speed == display.speed))
        runner.post([speed](Session& session) { session.set_speed(speed); });
    }
    ImGui::EndCombo();
  }
  tooltip("How fast it plays. The steps stay the same");
  ImGui::SameLine();
}

void draw_frame_slider(Runner& runner, const Display& display, const Clip& clip) {
  int frame = static_cast<int>(clip.frame_at(display.scene_time));
  ImGui::SetNextItemWidth(-1);
  if (!ImGui::SliderInt("##frame", &frame, 0, clip.frames - 1,
                        fmt::format("frame %d of {}", clip.frames).c_str(), ImGuiSliderFlags_AlwaysClamp))
    return;
  runner.post([time = frame / clip.rate](Session& session) {
    session.pause();
    session.apply(Seek{time});
  });
}

const MotionStatus* motion_to_trim(const Display& display, std::string_view selected) {
  const MotionStatus* motion = display.motions.empty() ? nullptr : &display.motion_of(selected);
  return motion != nullptr && motion->sheet->seconds > 0 ? motion : nullptr;
}

}  // namespace

float transport_height(const Display& display, std::string_view selected) {
  const float rows = (display.clip ? 1.0F : 0) + (motion_to_trim(display, selected) ? 1.0F : 0);
  return scaled(16) + ImGui::GetFrameHeight() + rows * ImGui::GetFrameHeightWithSpacing();
}

void draw_transport(const Area& area, Runner& runner, const Display& display, std::string_view selected) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(8), scaled(8)});
  begin_panel("transport", area);
  ImGui::PopStyleVar();
  if (const MotionStatus* motion = motion_to_trim(display, selected))
    draw_trim_strip(runner, display, *motion);
  if (display.clip) draw_frame_slider(runner, display, *display.clip);
  key_button(runner, display.is_paused ? "Play###play" : "Pause###play", "space", "Space");
  key_button(runner, "Step", ".", "One step: the full stop key");
  key_button(runner, "Restart", "backspace", "With the present settings: Backspace");
  draw_speed(runner, display);

  auto time = static_cast<float>(display.time);
  ImGui::SetNextItemWidth(-1);
  const std::string label = fmt::format("{}{:.2f} s of {:.2f} s", display.is_seeking ? "replaying… " : "",
                                        display.time, display.end_time);
  if (ImGui::SliderFloat("##timeline", &time, 0, static_cast<float>(display.end_time), label.c_str(),
                         ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat)) {
    runner.post([time](Session& session) { session.seek(time); });
  }
  tooltip("The timeline. Drag it back, change a constant, and play to see both futures");
  ImGui::End();
}

}  // namespace kinelab::app
