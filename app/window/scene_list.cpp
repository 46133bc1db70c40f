#include "app/window/scene_list.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "app/scene/registry.hpp"
#include "app/simulation/target.hpp"
#include "app/window/style.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace fs = std::filesystem;

void open_target(Runner& runner, const std::string& target) {
  runner.post([target](Session& session) { session.open(resolve_target(target)); });
}

bool draw_scene_list(Runner& runner, const Display& display) {
  bool has_chosen = false;
  std::string_view category;
  for (const SceneType& type : scene_types()) {
    const Declaration& scene = type.declaration;
    if (std::exchange(category, scene.category) != scene.category) heading(scene.category);
    ImGui::Indent();
    if (ImGui::Selectable(scene.name.c_str(), scene.name == display.settings->declaration().name)) {
      open_target(runner, scene.name);
      has_chosen = true;
    }
    tooltip(scene.summary);
    ImGui::Unindent();
  }
  return has_chosen;
}

void FileDialog::enter(const fs::path& folder) {
  std::error_code unreadable;
  folder_ = fs::weakly_canonical(folder, unreadable);
  typed_ = folder_ / "";
  entries_ = {"../"};
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, unreadable)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.')) entries_.push_back(entry.is_directory(unreadable) ? name + "/" : name);
  }
  std::ranges::sort(entries_, {}, [](const std::string& name) {
    return std::pair(!name.ends_with('/'), sim::lower_case(name));
  });
}

void FileDialog::draw(Runner& runner) {
  constexpr const char* title = "Open a file";
  if (std::exchange(must_open_, false)) {
    enter(folder_);
    ImGui::OpenPopup(title);
  }
  const glm::vec2 window = vec(ImGui::GetIO().DisplaySize);
  ImGui::SetNextWindowPos(im(window / 2.0F), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(im(glm::min(0.9F * window, glm::vec2(scaled(600), scaled(480)))));
  if (!ImGui::BeginPopupModal(title, nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove)) return;
  paragraph(
      "A script, .amc, .asf, .bvh, .gltf, .glb, .vrm, .obj or a .toml recording. You can also drop one on "
      "the "
      "window.",
      colors::muted);
  std::optional<fs::path> chosen;
  ImGui::SetNextItemWidth(-1);
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  if (ImGui::InputText("##path", &typed_,
                       ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll))
    chosen = folder_ / typed_;
  ImGui::BeginChild("entries", {0, -ImGui::GetFrameHeightWithSpacing()});
  for (const std::string& name : entries_) {
    ImGui::PushStyleColor(ImGuiCol_Text, name.ends_with('/') ? colors::accent : colors::text);
    if (ImGui::Selectable(as_label(name).c_str(), false, ImGuiSelectableFlags_DontClosePopups))
      chosen = folder_ / name;
    ImGui::PopStyleColor();
  }
  ImGui::EndChild();
  if (ImGui::Button("Cancel") || is_escape_down()) ImGui::CloseCurrentPopup();
  if (std::error_code error; chosen && fs::is_directory(*chosen, error)) {
    enter(*chosen);
  } else if (chosen) {
    open_target(runner, *chosen);
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

}  // namespace kinelab::app
