#include "app/window/plot_panel.hpp"

#include <imgui_stdlib.h>

#include <algorithm>

#include "app/window/export_panel.hpp"
#include "app/window/plot_canvas.hpp"

namespace kinelab::app {

namespace {

void choose_probes(Plot& plot, const std::vector<Probe>& probes) {
  if (!ImGui::BeginPopup("probes")) return;
  for (const Probe& probe : probes) {
    bool is_shown = std::ranges::count(plot.probes, probe.name) > 0;
    if (ImGui::Checkbox(probe.name.c_str(), &is_shown)) {
      if (std::erase(plot.probes, probe.name) == 0) plot.probes.push_back(probe.name);
      plot.title = "Probes";
    }
    tooltip(probe.help);
  }
  if (ImGui::BeginCombo("against", plot.against.empty() ? "time" : plot.against.c_str())) {
    if (ImGui::Selectable("time")) plot.against.clear();
    for (const Probe& probe : probes) {
      if (ImGui::Selectable(probe.name.c_str())) plot.against = probe.name;
    }
    ImGui::EndCombo();
  }
  ImGui::EndPopup();
}

}  // namespace

void PlotPanel::draw(const Area& area, const Display& display) {
  const Declaration& scene = display.settings->declaration();
  if (scene.name != scene_) {
    scene_ = scene.name;
    plots_.clear();
    for (const Plot& plot : scene.plots) plots_.push_back({plot});
    if (plots_.empty()) plots_.push_back({{"Probes", {scene.probes[0].name}}});
    shrink();
  }
  begin_panel("plots", area);
  const std::size_t first = enlarged_.value_or(0), count = enlarged_ ? 1 : plots_.size();
  const float width = (area.size.x - scaled(4)) / static_cast<float>(count);
  for (std::size_t i = 0; i < count; ++i) {
    const glm::vec2 corner = area.corner + glm::vec2(scaled(8) + width * static_cast<float>(i), scaled(6));
    ImGui::PushID(static_cast<int>(first + i));
    draw_one(first + i, {corner, {width - scaled(12), area.size.y - scaled(8)}}, display);
    ImGui::PopID();
  }
  ImGui::End();
  draw_save_dialog();
}

void PlotPanel::draw_one(std::size_t index, const Area& area, const Display& display) {
  LivePlot& live = plots_[index];
  ImGui::PushClipRect(im(area.corner), im(area.end()), true);
  const float buttons = draw_buttons(index, area, display);
  ImGui::PushClipRect(im(area.corner), {buttons - scaled(4), area.end().y}, true);
  ImGui::SetCursorScreenPos(im(area.corner));
  if (ImGui::SmallButton((as_label(live.plot.title) + "…###choose").c_str())) ImGui::OpenPopup("probes");
  tooltip("Choose the probes and the horizontal axis");
  const Plot before = live.plot;
  choose_probes(live.plot, display.settings->declaration().probes);
  if (live.plot.probes != before.probes) live.y.reset();
  if (live.plot.against != before.against) live.reset_zoom();
  const LivePlot::Contents contents =
      live.contents(display, static_cast<std::size_t>(std::max(2 * area.size.x, 2.0F)));
  ImGui::SameLine();
  ImGui::TextDisabled("%s", contents.panel.y.label.c_str());
  ImGui::PopClipRect();
  const glm::vec2 header(0, scaled(21));
  draw_plot({area.corner + header, area.size - header}, live, contents, display);
  ImGui::PopClipRect();
}

// At the right of the area's first row. Gives their left end.
float PlotPanel::draw_buttons(std::size_t index, const Area& area, const Display& display) {
  LivePlot& live = plots_[index];
  float left = area.end().x;
  const auto button = [&](const char* label, bool is_on, std::string_view help) {
    left -= ImGui::CalcTextSize(label, nullptr, true).x + scaled(12);
    ImGui::SetCursorScreenPos({left, area.corner.y});
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {scaled(5), 0});
    const bool is_clicked = toggle_button(label, is_on);
    ImGui::PopStyleVar();
    tooltip(help);
    return is_clicked;
  };
  // A narrow plot has the other buttons once it is enlarged.
  const bool has_room =
      enlarged_ || area.size.x > ImGui::CalcTextSize(live.plot.title.c_str()).x + scaled(230);
  if (has_room && button("Save…", false, "Save what this plot shows, as a PNG or SVG for a slide")) {
    to_save_ = live.chart(display);
    must_ask_name_ = true;
  }
  if (enlarged_ ? button("Shrink", true, "Show all the plots again (Esc)")
                : button("Enlarge", false, "Give this plot most of the window"))
    enlarged_ = enlarged_ ? std::nullopt : std::optional(index);
  if (!has_room) return left;
  if (live.is_zoomed()) {
    if (button("Reset zoom", true, "Follow the run again. A double click on the plot does the same"))
      live.reset_zoom();
  } else if (button("Whole run", live.shows_whole_run,
                    "Show all since the last restart, and not just the last ten seconds")) {
    live.shows_whole_run = !live.shows_whole_run;
  }
  return left;
}

void PlotPanel::draw_save_dialog() {
  if (!begin_dialog("Save the plot", std::exchange(must_ask_name_, false), {420, 0})) return;
  row_label("File");
  ImGui::InputText("##name", &name_);
  row_label("Size");
  ImGui::InputInt2("##size", size_);
  const std::optional<int> choice = dialog_buttons({"Save as PNG", "Save as SVG"});
  ImGui::EndPopup();
  if (!choice || *choice > 1) return;
  name_ = std::filesystem::path(name_).replace_extension(*choice == 0 ? ".png" : ".svg").string();
  to_save_.width = size_[0];
  to_save_.height = size_[1];
  post_saving(runner_, name_, [chart = std::move(to_save_)](Session&, const std::string& path) {
    sim::write_file(path, chart_file(chart, path));
  });
}

}  // namespace kinelab::app
