#include "app/window/file_dialog.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "app/window/style.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace fs = std::filesystem;

void FileDialog::show(std::string title, std::string advice) {
  title_ = std::move(title);
  advice_ = std::move(advice);
  must_open_ = true;
}

void FileDialog::show_for_saving(const fs::path& suggestion) {
  if (suggestion.has_parent_path()) folder_ = suggestion.parent_path();
  new_name_ = suggestion.filename().string();
  show("Save as", "");
}

void FileDialog::enter(const fs::path& folder) {
  std::error_code unreadable;
  folder_ = fs::weakly_canonical(folder, unreadable);
  typed_ = new_name_.empty() ? (folder_ / "").string() : new_name_;
  replaced_.clear();
  must_focus_ = true;
  entries_ = {"../"};
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, unreadable)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with('.')) entries_.push_back(entry.is_directory(unreadable) ? name + "/" : name);
  }
  std::ranges::sort(entries_, {}, [](const std::string& name) {
    return std::pair(!name.ends_with('/'), sim::lower_case(name));
  });
}

std::optional<fs::path> FileDialog::draw_entries() {
  std::optional<fs::path> chosen;
  ImGui::BeginChild("entries", {0, -ImGui::GetFrameHeightWithSpacing()});
  for (const std::string& name : entries_) {
    const bool is_folder = name.ends_with('/');
    ImGui::PushStyleColor(ImGuiCol_Text, is_folder ? colors::accent : colors::text);
    if (ImGui::Selectable(as_label(name).c_str(), false, ImGuiSelectableFlags_DontClosePopups)) {
      if (is_folder || new_name_.empty()) {
        chosen = folder_ / name;
      } else {
        typed_ = name;  // so that no double click replaces a file
      }
    }
    ImGui::PopStyleColor();
  }
  ImGui::EndChild();
  return chosen;
}

std::optional<fs::path> FileDialog::draw() {
  if (must_open_) enter(folder_);
  is_open_ = begin_dialog(title_.c_str(), std::exchange(must_open_, false), {600, 480});
  if (!is_open_) return {};
  const bool is_saving = !new_name_.empty();
  paragraph(is_saving ? "In " + folder_.string() : advice_, colors::muted);
  ImGui::SetNextItemWidth(-1);
  if (std::exchange(must_focus_, false)) ImGui::SetKeyboardFocusHere();
  bool is_entered = ImGui::InputText(
      "##path", &typed_, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  std::error_code error;
  fs::path typed = folder_ / typed_;
  if (is_saving && !fs::is_directory(typed, error) && sim::lower_case(typed.extension().string()) != ".toml")
    typed += ".toml";
  if (typed == replaced_)
    paragraph(typed.filename().string() + " exists already. Replace it?", colors::warning);
  std::optional<fs::path> chosen = draw_entries();
  is_entered |= ImGui::Button(typed == replaced_ ? "Replace" : is_saving ? "Save" : "Open", {scaled(104), 0});
  if (is_entered) chosen = typed;
  ImGui::SameLine();
  if (ImGui::Button("Cancel", {scaled(104), 0}) || is_escape_down()) ImGui::CloseCurrentPopup();

  if (chosen && fs::is_directory(*chosen, error)) {
    enter(*std::exchange(chosen, {}));
  } else if (chosen && is_saving && *chosen != replaced_ && fs::exists(*chosen, error)) {
    replaced_ = *std::exchange(chosen, {});
  } else if (chosen) {
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
  return chosen;
}

}  // namespace kinelab::app
