#include "app/window/scene_list.hpp"

#include "app/scene/registry.hpp"
#include "app/scene_file/examples.hpp"
#include "app/window/style.hpp"

namespace kinelab::app {

std::optional<std::string> draw_scene_list(const Display& display) {
  std::optional<std::string> chosen;
  std::string category;
  const auto entry = [&](const std::string& its_category, const std::string& name,
                         const std::string& summary) {
    if (std::exchange(category, its_category) != its_category) heading(category);
    ImGui::Indent();
    if (ImGui::Selectable(name.c_str(), name == display.settings->declaration().name)) chosen = name;
    tooltip(summary);
    ImGui::Unindent();
  };
  if (!ImGui::BeginTable("scenes", 2)) return chosen;
  ImGui::TableNextColumn();
  for (const SceneType& type : scene_types())
    entry(type.declaration.category, type.declaration.name, type.declaration.summary);
  ImGui::TableNextColumn();
  for (const auto& file : example_scenes()) entry("Examples to edit", file->path, file->title);
  ImGui::EndTable();
  return chosen;
}

}  // namespace kinelab::app
