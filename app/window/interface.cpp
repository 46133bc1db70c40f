#include "app/window/interface.hpp"

#include <fmt/core.h>

#include "app/scene_file/examples.hpp"
#include "app/simulation/target.hpp"
#include "app/terminal/progress.hpp"
#include "app/window/motion_panel.hpp"
#include "app/window/overlays.hpp"
#include "app/window/quality_menu.hpp"
#include "app/window/transport.hpp"

namespace kinelab::app {

namespace {

constexpr float undo_button_width = 48;

// A strip between two panels. Gives how far it has been dragged, at a scale of 1.
glm::vec2 splitter(const char* name, const Area& strip) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  begin_panel(name, strip);
  ImGui::PopStyleVar(2);
  ImGui::InvisibleButton("strip", im(strip.size));
  if (ImGui::IsItemHovered() || ImGui::IsItemActive())
    ImGui::SetMouseCursor(strip.size.x < strip.size.y ? ImGuiMouseCursor_ResizeEW
                                                      : ImGuiMouseCursor_ResizeNS);
  const glm::vec2 moved =
      ImGui::IsItemActive() ? vec(ImGui::GetMousePos()) - (strip.corner + strip.size / 2.0F) : glm::vec2(0);
  ImGui::End();
  return moved * 100.0F / scaled(100);
}

void begin_side_panel(const char* name, const Area& area) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(10), scaled(8)});
  begin_panel(name, area);
  ImGui::PopStyleVar();
}

bool has_popup() {
  return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId | ImGuiPopupFlags_AnyPopupLevel);
}

}  // namespace

Interface::Interface(Runner& runner, Preferences& preferences, std::string shader_folder)
    : runner_(runner), preferences_(preferences), shader_folder_(std::move(shader_folder)) {
  collect_news();
  if (display_.mode != Workbench::Mode::branch)  // a recording of one says how it is shown
    runner_.post([is_split = preferences.split_branch](Session& session) { session.split_branch(is_split); });
}

void Interface::notify(Notice notice) {
  notice_end_ = Session::Clock::now() + std::chrono::seconds(notice.is_error ? 10 : 4);
  notice_ = std::move(notice);
}

void Interface::collect_news() {
  runner_.collect(display_, news_);
  has_new_display_ |= news_.has_new_display;
  is_over_ |= news_.is_over;
  for (const Notice& notice : news_.notices) notify(notice);
  for (const std::string& key : news_.keys) press(key);
  if (const std::optional<Notice> outcome = exports_.take_outcome()) notify(*outcome);
}

void Interface::take(const Input& input) {
  if (input.kind == Input::Kind::drop) {
    if (offer_clip(runner_, display_, input.text, things_.selected())) return;
    if (offer_clothes(runner_, display_, input.text)) return;
    if (!display_.edit.is_scene_file || !add_menu_.offer_mesh(input.text)) open(input.text);
    return;
  }
  if (input.kind != Input::Kind::key)
    return viewport_.take_mouse(input, display_, !has_popup() && !shows_gallery());
  if (shows_gallery() && !has_popup()) {  // whose search field has the keyboard
    if (input.text == "escape") tab_ = Tab::tune;
    if (input.text == "ctrl+n" || input.text == "ctrl+o" || input.text == "f12") return press(input.text);
    if (input.text != "ctrl+q") return;
  }
  if (input.text == "ctrl+q" || !(ImGui::GetIO().WantTextInput || has_popup())) press(input.text);
}

void Interface::quit() {
  saving_.before_leaving(display_, [this] { is_over_ = true; });
}

void Interface::open(const std::string& target) {
  if (tab_ == Tab::scenes) tab_ = Tab::tune;
  saving_.before_leaving(display_, [this, target] {
    runner_.post([target](Session& session) { session.open(resolve_target(target)); });
  });
}

// It waits at its start, so that a body does not fall before it can be pinned.
void Interface::new_scene() {
  saving_.before_leaving(display_, [this] {
    runner_.post([](Session& session) {
      session.open(start_of(empty_scene()));
      session.pause();
    });
    tab_ = Tab::tune;
    shows_panels_ = true;
  });
}

void Interface::choose_file() {
  file_dialog_.show(
      "Open a file",
      "A .toml scene or recording, a script, .amc, .asf, .bvh, .gltf, .glb, .vrm or .obj. You can "
      "also drop one on the window.");
}

void Interface::press(const std::string& key) {
  if (key == "ctrl+q") {
    quit();
  } else if (key == "ctrl+n") {
    new_scene();
  } else if (key == "ctrl+s") {
    saving_.save(display_);
  } else if (key == "ctrl+z") {
    runner_.post([](Session& session) { session.undo(); });
  } else if (key == "ctrl+y" || key == "ctrl+shift+z") {
    runner_.post([](Session& session) { session.redo(); });
  } else if (key == "ctrl+o") {
    choose_file();
  } else if (key == "f1" || key == "escape") {
    if (key == "escape" && !shows_help_) plots_.shrink();
    shows_help_ = !shows_help_ && key == "f1";
  } else if (key == "tab") {
    shows_panels_ = !shows_panels_;
  } else if (key == "f12") {
    wants_screenshot_ = true;
  } else if (!viewport_.take_key(key, display_)) {
    runner_.post([key](Session& session) { session.press(key); });
  }
}

void Interface::draw(bool at_full_quality) {
  const Area window{{0, 0}, vec(ImGui::GetIO().DisplaySize)};
  Area scene_area = window;
  if (shows_gallery()) {
    draw_gallery(window);
  } else {
    if (shows_panels_) scene_area = draw_panels(window);
    viewport_.set_quality(preferences_.quality);
    viewport_.draw(scene_area, display_, std::exchange(has_new_display_, false), at_full_quality);
  }
  reload_shaders();
  draw_overlays(scene_area);
  if (const std::optional<std::filesystem::path> file = file_dialog_.draw()) open(file->string());
  add_menu_.draw_dialogs(display_);
  saving_.draw(display_);
}

// Gives what is left for the scene.
Area Interface::draw_panels(const Area& window) {
  const float top = scaled(16) + ImGui::GetFrameHeight();
  const float grip = scaled(4);
  const float left = std::min(scaled(preferences_.sidebar_width), std::floor(window.size.x * 0.55F));
  const float width = window.size.x - left;
  float bottom = window.size.y - transport_height(display_, things_.selected());
  draw_top_bar({{left, 0}, {width, top}});
  draw_sidebar({{0, 0}, {left - grip, window.size.y}});
  draw_transport({{left, bottom}, {width, transport_height(display_, things_.selected())}}, runner_, display_,
                 things_.selected());
  const float widened = splitter("sidebar edge", {{left - grip, 0}, {grip, window.size.y}}).x;
  if (widened != 0)
    preferences_.sidebar_width = std::clamp(preferences_.sidebar_width + widened, 300.0F, 700.0F);

  const float plots_height =
      plots_.is_enlarged() ? std::floor((bottom - top) * 0.75F)
                           : std::min(scaled(preferences_.plots_height), std::floor(window.size.y * 0.45F));
  if (preferences_.show_plots && !display_.settings->declaration().probes.empty()) {
    bottom -= plots_height;
    plots_.draw({{left, bottom + grip}, {width, plots_height - grip}}, display_);
    const float lowered =
        plots_.is_enlarged() ? 0 : splitter("plots edge", {{left, bottom}, {width, grip}}).y;
    if (lowered != 0)
      preferences_.plots_height = std::clamp(preferences_.plots_height - lowered, 110.0F, 600.0F);
  }
  return {{left, top}, glm::max(glm::vec2(width, bottom - top), 1.0F)};
}

void Interface::draw_top_bar(const Area& area) {
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(8), scaled(8)});
  begin_panel("top", area);
  ImGui::PopStyleVar();
  const bool has_room = area.size.x > scaled(766);
  const bool has_room_to_undo = area.size.x > scaled(546);
  const float buttons =
      area.size.x - scaled(has_room ? 400 : 312) -
      (has_room_to_undo ? 2 * (scaled(undo_button_width) + ImGui::GetStyle().ItemSpacing.x) : 0);
  const float right = area.corner.x + buttons - scaled(8);
  ImGui::PushClipRect(im(area.corner), {right, area.end().y}, true);
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(std::filesystem::path(scene_name()).filename().string().c_str());
  if (is_modified()) {
    ImGui::SameLine();
    ImGui::TextColored(colors::warning, "• unsaved");
  }
  ImGui::SameLine(0, scaled(14));
  const bool is_slow = !display_.is_paused && display_.achieved_speed < 0.9 * display_.speed;
  if (display_.is_paused) {
    ImGui::TextDisabled("paused");
  } else if (is_slow) {
    ImGui::TextColored(colors::warning, "slowed to %.2g× real time", display_.achieved_speed);
    tooltip("The computer cannot keep up. The time step stays the same");
  } else {
    ImGui::TextDisabled("%.1f ms a frame", 1000 / ImGui::GetIO().Framerate);
  }
  ImGui::PopClipRect();
  ImGui::SameLine(buttons);
  if (has_room_to_undo) draw_undo_buttons();
  if (has_room) {
    if (toggle_button("New scene", false)) new_scene();
    ImGui::SameLine();
  }
  if (toggle_button("Open…", false)) choose_file();
  ImGui::SameLine();
  draw_quality_menu(preferences_.quality);
  for (const auto& [label, is_on] : {std::pair{"Plots", &preferences_.show_plots},
                                     {"Profiler", &preferences_.show_profiler},
                                     {"Help", &shows_help_}}) {
    ImGui::SameLine();
    if (toggle_button(label, *is_on)) *is_on = !*is_on;
  }
  ImGui::End();
}

void Interface::draw_undo_buttons() {
  const auto button = [this](const char* label, const std::string& edit, const char* key,
                             const char* shortcut) {
    ImGui::BeginDisabled(edit.empty());
    if (toggle_button(label, false, scaled(undo_button_width))) press(key);
    ImGui::EndDisabled();
    tooltip(fmt::format("{} {}: {}", label, edit, shortcut));
    ImGui::SameLine();
  };
  button("Undo", display_.next_undo, "ctrl+z", "Ctrl+Z");
  button("Redo", display_.next_redo, "ctrl+y", "Ctrl+Y");
}

void Interface::draw_tabs() {
  for (const auto& [label, tab] : {std::pair{"Scenes", Tab::scenes},
                                   {"Tune", Tab::tune},
                                   {"Compare", Tab::compare},
                                   {"Export", Tab::exports}}) {
    if (tab != Tab::scenes) ImGui::SameLine();
    if (!toggle_button(label, tab == tab_)) continue;
    tab_ = tab;
    gallery_.show();
  }
}

void Interface::draw_gallery(const Area& window) {
  begin_side_panel("gallery", window);
  draw_tabs();
  ImGui::SameLine(0, scaled(24));
  if (ImGui::Button("New scene")) new_scene();
  ImGui::SameLine();
  if (ImGui::Button("Open…")) choose_file();
  ImGui::Spacing();
  if (const std::optional<std::string> name = gallery_.draw(scene_name())) open(*name);
  ImGui::End();
}

void Interface::draw_sidebar(const Area& area) {
  begin_side_panel("sidebar", area);
  draw_tabs();
  ImGui::Spacing();
  ImGui::BeginChild(static_cast<ImGuiID>(tab_) + 1, {0, 0}, false, ImGuiWindowFlags_NoNav);
  if (tab_ == Tab::tune) display_.edit.is_scene_file ? things_.draw(display_) : parameters_.draw(display_);
  if (tab_ == Tab::compare) compare_.draw(display_, preferences_.split_branch);
  if (tab_ == Tab::exports) exports_.draw(display_, viewport_.orbit());
  ImGui::EndChild();
  ImGui::End();
}

void Interface::draw_overlays(const Area& scene_area) {
  std::vector<Notice> notices;
  if (const std::string& failure = display_.views[0].failure;
      !failure.empty() && display_.mode != Workbench::Mode::sweep) {
    notices.push_back({"Paused: " + failure + ".", true});
    notices.push_back(
        {"This is the last good step. Change a setting and restart with Backspace, or drag the timeline "
         "back."});
  }
  if (!display_.file_error.empty()) {
    notices.push_back({display_.file_error, true});
    notices.push_back({"The last good version is still playing."});
  }
  if (!shader_error_.empty()) notices.push_back({shader_error_, true});
  if (Session::Clock::now() < notice_end_) notices.push_back(notice_);
  draw_notices(scene_area, notices);
  if (preferences_.show_profiler && shows_panels_)
    draw_profiler(scene_area, display_, viewport_.drawing_milliseconds(), viewport_.is_hurried());
  if (!shows_help_) return;
  Area room = scene_area;
  if (plots_.is_enlarged()) room.size.y = ImGui::GetIO().DisplaySize.y - room.corner.y;
  draw_help(room, display_.settings->declaration());
}

void Interface::reload_shaders() {
  const auto files = [&] {
    std::error_code unreadable;
    std::vector<std::filesystem::path> paths(std::filesystem::directory_iterator(shader_folder_, unreadable),
                                             {});
    std::erase_if(paths, [](const auto& path) {
      return path.extension() != ".vert" && path.extension() != ".frag" && path.extension() != ".glsl";
    });
    std::ranges::sort(paths);
    return paths;
  };
  if (shader_folder_.empty() ||
      (!shader_watch_.has_changed(files) && std::exchange(has_loaded_shaders_, true)))
    return;
  try {
    viewport_.load_shaders(shader_folder_);
    shader_error_.clear();
  } catch (const std::runtime_error& error) {
    warn(shader_error_ = error.what());
  }
}

}  // namespace kinelab::app
