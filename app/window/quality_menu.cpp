#include "app/window/quality_menu.hpp"

#include "app/window/style.hpp"

namespace kinelab::app {

void draw_quality_menu(std::optional<render::Quality>& quality) {
  struct Level {
    const char *label, *effect;
    std::optional<render::Quality> quality;
  };
  constexpr Level levels[] = {{"Automatic", "lower while things move, if need be", {}},
                              {"Full", "smooth edges, and shade in folds", render::Quality::full},
                              {"Medium", "soft shadows", render::Quality::medium},
                              {"Low", "the fastest", render::Quality::low}};
  if (toggle_button("Quality", quality.has_value())) ImGui::OpenPopup("quality");
  ImGui::SetNextWindowPos({ImGui::GetItemRectMax().x, ImGui::GetItemRectMax().y + scaled(10)},
                          ImGuiCond_Always, {1, 0});
  if (!ImGui::BeginPopup("quality")) return;
  for (const Level& level : levels) {
    if (ImGui::MenuItem(level.label, level.effect, quality == level.quality)) quality = level.quality;
  }
  if (is_escape_down()) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace kinelab::app
