#include "app/window/things_panel.hpp"
#include "app/window/motion_panel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/window/style.hpp"

namespace kinelab::app {

namespace {

// For a scene with no advice of its own.
std::string next_step(const SceneFile& file) {
  const auto has = [&](auto is) { return std::ranges::any_of(file.things, is); };
  if (has([](const Thing& thing) { return thing.kind->id == ThingKind::Id::character; }))
    return "Drop a .bvh or .amc clip on the window, and the character plays it.";
  if (!has([](const Thing& thing) { return thing.kind->is_body(); }))
    return "Start with Add. A flag, say, is an upright cloth, a pole, a pin and some wind.";
  if (!has([](const Thing& thing) { return thing.kind->id == ThingKind::Id::pin; }))
    return "Bodies fall unless a pin holds them. Drag a collider to move it.";
  return "Drag a body to pull it, or a collider to move it. Backspace starts again.";
}

}  // namespace

// What has just been added is shown alone.
void ThingsPanel::notice_new_things(const std::shared_ptr<const SceneFile>& file) {
  const std::shared_ptr<const SceneFile> before = std::exchange(file_, file);
  if (before == file) return;
  if (!before || before->path != file->path) unfolded_.clear();
  for (const Thing& thing : file->things) {
    if (before && before->path == file->path && before->find(thing.name) == nullptr)
      unfolded_ = {selected_ = thing.name};
  }
}

void ThingsPanel::draw(const Display& display) {
  const Draft draft(*display.settings);
  const Declaration& scene = display.settings->declaration();
  notice_new_things(scene.scene_file);
  draw_buttons(display, draft);
  ImGui::Spacing();
  ImGui::BeginChild("things", {0, 0}, false, ImGuiWindowFlags_NoNav);
  paragraph(scene.advice.empty() ? next_step(draft.file()) : scene.advice, colors::muted);
  for (const std::string& warning : display.warnings) paragraph(warning, colors::warning);
  ImGui::Spacing();
  rows_.draw_keys(scene);
  for (const Thing& thing : draft.file().things) draw_thing(display, draft, thing);
  ImGui::Spacing();
  if (display.edit.has_command) rows_.draw_copy_button(*display.settings);
  ImGui::EndChild();
}

void ThingsPanel::draw_buttons(const Display& display, const Draft& draft) {
  const float width =
      std::floor((ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3);
  const auto button = [&](const char* label, bool is_enabled, std::string_view help) {
    ImGui::SameLine();
    ImGui::BeginDisabled(!is_enabled);
    const bool is_clicked = ImGui::Button(label, {width, 0});
    ImGui::EndDisabled();
    tooltip(help);
    return is_clicked;
  };
  if (add_menu_.draw_button(draft, width)) unfolded_ = {"world"};
  if (button("Save", display.edit.is_modified || !display.edit.has_file,
             "Writes what has changed into the file, and leaves its comments and layout alone: Ctrl+S"))
    saving_.save(display);
  if (button("Save as…", true, "Writes the scene to another file, and goes on with that one"))
    saving_.save_as(display);
}

void ThingsPanel::draw_thing(const Display& display, const Draft& draft, const Thing& thing) {
  ImGui::PushID(thing.name.c_str());
  bool is_kept = true;
  ImGui::SetNextItemOpen(unfolded_.contains(thing.name));
  const bool is_unfolded =
      ImGui::CollapsingHeader(thing.name.c_str(), thing.kind->is_single() ? nullptr : &is_kept);
  if (ImGui::IsItemHovered() && !thing.kind->is_single() &&
      ImGui::GetMousePos().x > ImGui::GetItemRectMax().x - ImGui::GetFrameHeight()) {
    const std::vector<std::string> others = draft.dependents(thing.name);
    tooltip(fmt::format("Remove {}{}{}", thing.name, others.empty() ? "" : ", and with it ",
                        fmt::join(others, ", ")));
  }
  const float kind_left =
      ImGui::GetItemRectMax().x - scaled(32) - ImGui::CalcTextSize(thing.kind->name.c_str()).x;
  if (!thing.kind->is_single() &&
      kind_left > ImGui::GetItemRectMin().x + scaled(44) + ImGui::CalcTextSize(thing.name.c_str()).x) {
    ImGui::GetWindowDrawList()->AddText(
        {kind_left, ImGui::GetItemRectMin().y + ImGui::GetStyle().FramePadding.y},
        ImGui::GetColorU32(colors::muted), thing.kind->name.c_str());
  }
  if (!is_kept) runner_.post([name = thing.name](Session& session) { session.editor().remove(name); });
  if (is_unfolded) {
    if (unfolded_.insert(thing.name).second) selected_ = thing.name;
    for (std::size_t i = 0; i < thing.values.size(); ++i) {
      const std::size_t place = thing.first_parameter + i;
      if (!draft.is_idle(thing, thing.kind->keys[i].parameter.name))
        rows_.draw_row(draft.settings().declaration().parameters[place], draft.settings().values()[place]);
    }
    if (thing.kind->id == ThingKind::Id::character)
      draw_joint_match(runner_, display, display.motion_of(thing.name));
  } else {
    unfolded_.erase(thing.name);
  }
  ImGui::PopID();
}

}  // namespace kinelab::app
