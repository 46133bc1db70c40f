#include "app/window/motion_panel.hpp"

#include <fmt/core.h>

#include "app/gallery/motion/motion_file.hpp"
#include "app/scene/registry.hpp"
#include "app/simulation/target.hpp"
#include "app/window/style.hpp"
#include "sim/io/text.hpp"
#include "sim/retarget/joint_map.hpp"

namespace kinelab::app {

namespace {

// As the source's skeleton has them.
ImVec4 color_of_side(int side) { return side == 0 ? colors::accent : colors::warning; }

// Draws one end of the played part, and gives where it is while it is dragged and as it is let go.
std::optional<float> drag_handle(const char* name, float x, const Area& strip, float least, float most) {
  const float half = scaled(5);
  ImGui::SetCursorScreenPos({x - half, strip.corner.y});
  ImGui::InvisibleButton(name, {2 * half, strip.size.y});
  const bool is_held = ImGui::IsItemActive() || ImGui::IsItemDeactivated();
  if (is_held || ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (is_held) x = std::max(std::min(ImGui::GetMousePos().x, most), least);
  ImGui::GetWindowDrawList()->AddRectFilled(
      {x - half / 2, strip.corner.y}, {x + half / 2, strip.end().y},
      ImGui::GetColorU32(is_held || ImGui::IsItemHovered() ? colors::accent : colors::text), scaled(2));
  return is_held ? std::optional(x) : std::nullopt;
}

void draw_joint_choice(Runner& runner, const Display& display, const MotionStatus& motion,
                       const MotionSheet::Pair& pair, bool is_source) {
  const std::string& present = is_source ? pair.source : pair.target;
  // Without its namespace, which is the same for all.
  const auto shown = [](const std::string& name) {
    return name.empty() ? "none" : as_label(name.substr(name.rfind(':') + 1));
  };
  ImGui::TableNextColumn();
  ImGui::SetNextItemWidth(-1);
  ImGui::PushStyleColor(ImGuiCol_Text, present.empty() ? colors::muted : colors::text);
  const bool is_open = ImGui::BeginCombo(is_source ? "##source" : "##target", shown(present).c_str(),
                                         ImGuiComboFlags_HeightLarge | ImGuiComboFlags_NoArrowButton);
  ImGui::PopStyleColor();
  if (!is_open) {
    if (!present.empty()) tooltip(present);
    return;
  }
  const std::string parameter = motion.prefix + "map";
  for (int id = 0;
       const std::string& joint : is_source ? motion.sheet->source_joints : motion.sheet->target_joints) {
    ImGui::PushID(++id);
    if (ImGui::Selectable(shown(joint).c_str(), joint == present))
      runner.apply(Assignment{parameter, sim::with_role_given(to_text(display.settings->named(parameter)),
                                                              pair.role, joint, is_source)});
    if (joint == present) ImGui::SetItemDefaultFocus();
    ImGui::PopID();
  }
  ImGui::EndCombo();
}

}  // namespace

void draw_trim_strip(Runner& runner, const Display& display, const MotionStatus& motion) {
  const MotionSheet& sheet = *motion.sheet;
  const ImVec2 row = ImGui::GetCursorScreenPos();
  const Area strip{vec(row) + glm::vec2(scaled(3), 0),
                   {ImGui::GetContentRegionAvail().x - scaled(6), ImGui::GetFrameHeight()}};
  const auto x_of = [&](double time) {
    return strip.corner.x + strip.size.x * static_cast<float>(time / sheet.seconds);
  };
  const auto time_at = [&](float x) { return sheet.seconds * (x - strip.corner.x) / strip.size.x; };
  const auto fill = [&](float left, float right, float top, float bottom, const ImVec4& color) {
    ImGui::GetWindowDrawList()->AddRectFilled(
        {left, strip.corner.y + top * strip.size.y},
        {std::max(right, left + 1), strip.corner.y + bottom * strip.size.y}, ImGui::GetColorU32(color));
  };
  fill(strip.corner.x, strip.end().x, 0, 1, colors::field);
  for (const int side : sim::both_sides) {
    for (const auto& [from, to] : sheet.footfalls[side])
      fill(x_of(from), x_of(to), side == 0 ? 0.2F : 0.55F, side == 0 ? 0.45F : 0.8F, color_of_side(side));
  }
  const float start = x_of(sheet.played.first), end = x_of(sheet.played.second), apart = scaled(10);
  const ImVec4 shade(colors::panel.x, colors::panel.y, colors::panel.z, 0.7F);
  fill(strip.corner.x, start, 0, 1, shade);
  fill(end, strip.end().x, 0, 1, shade);
  fill(x_of(motion.time) - 1, x_of(motion.time) + 1, 0, 1, colors::error);

  const std::string parameter = motion.prefix + "trim";
  for (const bool is_start : {true, false}) {
    const std::optional<float> held = is_start
                                          ? drag_handle("start", start, strip, strip.corner.x, end - apart)
                                          : drag_handle("end", end, strip, start + apart, strip.end().x);
    if (!held) continue;
    const std::string times = fmt::format("{:.3f},{:.3f}", is_start ? time_at(*held) : sheet.played.first,
                                          is_start ? sheet.played.second : time_at(*held));
    ImGui::SetTooltip("trim = %s", times.c_str());
    if (ImGui::IsItemDeactivated()) runner.apply(Assignment{parameter, times});
  }
  ImGui::SetCursorScreenPos(row);
  ImGui::InvisibleButton("clip", im(strip.size));
  tooltip(fmt::format("The whole clip, {:.2f} s. Drag its ends to trim it, and double-click to undo that.{}",
                      sheet.seconds,
                      sheet.pairs.empty() ? "" : " Blue is the left foot planted, and orange the right."));
  if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0) &&
      !to_text(display.settings->named(parameter)).empty())
    runner.apply(Assignment{parameter, ""});
}

void draw_joint_match(Runner& runner, const Display& display, const MotionStatus& motion) {
  if (motion.sheet->pairs.empty() || !ImGui::CollapsingHeader("Joint match")) return;
  if (!ImGui::BeginTable("match", 3, ImGuiTableFlags_SizingStretchSame)) return;
  for (const char* title : {"role", "clip", "character"}) {
    ImGui::TableNextColumn();
    ImGui::TextDisabled("%s", title);
  }
  for (const MotionSheet::Pair& pair : motion.sheet->pairs) {
    if (pair.role.bone >= sim::Bone::first_finger && pair.source.empty() && pair.target.empty()) continue;
    const std::string role = pair.role.name();
    ImGui::PushID(role.c_str());
    ImGui::TableNextColumn();
    ImGui::AlignTextToFramePadding();
    ImGui::TextColored(pair.role.bone <= sim::Bone::head ? colors::text : color_of_side(pair.role.side), "%s",
                       role.c_str());
    draw_joint_choice(runner, display, motion, pair, true);
    draw_joint_choice(runner, display, motion, pair, false);
    ImGui::PopID();
  }
  ImGui::EndTable();
}

bool offer_clip(Runner& runner, const Display& display, const std::string& path, std::string_view selected) {
  if (display.motions.empty() || !is_capture_name(path)) return false;
  const MotionStatus& motion = display.motion_of(selected);
  // The last clip's times and joints mean nothing in this one.
  Restart restart{{{motion.prefix + "motion", path}}};
  for (const char* key : {"trim", "map", "skeleton", "animation"})
    restart.assignments.push_back({motion.prefix + key, ""});
  if (motion.takes_clips) runner.apply(restart);
  return motion.takes_clips;
}

bool offer_clothes(Runner& runner, const Display& display, const std::string& path) {
  if (!display.settings) return false;
  const Settings& settings = *display.settings;
  const std::string& scene = settings.declaration().name;
  const bool is_garment = sim::lower_case(std::filesystem::path(path).extension().string()) == ".obj";
  if (scene == "dress" && (is_garment || is_gltf_name(path))) {
    // What fitted the last one means nothing for this.
    Restart restart{{{"mesh", path}, {"mesh_scale", "1"}, {"mesh_position", "0,0,0"}}};
    if (!is_garment) restart = {{{"character", path}, {"map", ""}, {"scale", "1"}, {"rotation", "0,0,0"}}};
    if (!is_garment && to_text(settings.named("motion")).empty())
      restart.assignments.push_back({"animation", "walk"});
    runner.apply(restart);
    return true;
  }
  if (scene != "skinning" || !is_garment || !display.motions[0].takes_clips) return false;
  Recording dressed = resolve_target("dress");
  dressed.assignments = {{"mesh", path}, {"character", to_text(settings.named("file"))}};
  for (const Assignment& change : settings.changes()) {
    if (scene_type("dress").declaration.find(change.name) != nullptr) dressed.assignments.push_back(change);
  }
  runner.post([dressed](Session& session) { session.open(dressed); });
  return true;
}

}  // namespace kinelab::app
