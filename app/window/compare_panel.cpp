#include "app/window/compare_panel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/window/style.hpp"

namespace kinelab::app {

void ComparePanel::draw(const Display& display, bool& split_branch) {
  paragraph("Branch", colors::accent);
  draw_branch(display, split_branch);
  heading("Sweep");
  draw_sweep(display);
}

void ComparePanel::draw_branch(const Display& display, bool& split_branch) {
  if (display.mode != Workbench::Mode::branch) {
    paragraph(
        "Drag the timeline back and change a constant: the original goes on beside your run, with the same "
        "pulls and keys. Or start one now.",
        colors::muted);
    if (wide_button("Branch here")) runner_.post([](Session& session) { session.workbench().branch(); });
    return;
  }
  for (const bool is_split : {false, true}) {
    if (is_split) ImGui::SameLine();
    if (!ImGui::RadioButton(is_split ? "Side by side" : "Ghost", is_split == display.splits_branch)) continue;
    split_branch = is_split;
    runner_.post([is_split](Session& session) { session.split_branch(is_split); });
  }
  if (display.differences.empty())
    paragraph("Nothing differs yet. Change a constant under Tune.", colors::muted);
  for (const std::string& difference : display.differences) paragraph(difference, colors::warning);
  if (!display.views[1].failure.empty())
    paragraph("The original: " + display.views[1].failure, colors::error);
  if (wide_button("Keep my run")) keep_only(0);
  if (wide_button("Go back to the original")) keep_only(1);
}

// Offers values round the present one.
void ComparePanel::choose(const Parameter& parameter, const Value& value) {
  swept_ = parameter.name;
  values_ = parameter.kind == Parameter::Kind::toggle ? "false, true" : to_text(value);
  if (!parameter.choices.empty()) {
    values_ = fmt::format(
        "{}",
        fmt::join(std::span(parameter.choices).first(std::min<std::size_t>(parameter.choices.size(), 4)),
                  ", "));
  } else if (const auto* number = std::get_if<double>(&value)) {
    const double middle = *number != 0 ? *number : parameter.slider_max / 4;
    const double factor = parameter.is_logarithmic ? 4 : 2;
    const double less =
        parameter.kind == Parameter::Kind::integer ? std::ceil(middle / factor) : middle / factor;
    values_ = fmt::format("{:.4g}, {:.4g}, {:.4g}", less, middle, middle * factor);
  }
}

void ComparePanel::draw_sweep(const Display& display) {
  const Settings& settings = *display.settings;
  const std::vector<Parameter>& parameters = settings.declaration().parameters;
  paragraph("Starts the scene again with several values of one parameter, side by side.", colors::muted);
  if (settings.declaration().find(swept_) == nullptr) choose(parameters[0], settings.values()[0]);
  row_label("Parameter");
  if (ImGui::BeginCombo("##swept", as_label(swept_).c_str(), ImGuiComboFlags_HeightLarge)) {
    for (const Parameter& parameter : parameters) {
      if (!parameter.is_idle && ImGui::Selectable(as_label(parameter.name).c_str(), parameter.name == swept_))
        choose(parameter, settings.named(parameter.name));
    }
    ImGui::EndCombo();
  }
  row_label("Values");
  ImGui::InputText("##values", &values_);
  if (wide_button("Start the sweep")) {
    runner_.post([text = swept_ + "=" + values_](Session& session) { session.sweep(parse_variation(text)); });
  }
  if (display.mode != Workbench::Mode::sweep) return;
  for (std::size_t run = 0; run < display.views.size(); ++run) {
    const Display::View& view = display.views[run];
    if (wide_button(fmt::format("Go on with {}##{}", as_label(view.label), run).c_str())) keep_only(run);
    if (!view.failure.empty()) paragraph(view.failure, colors::error);
  }
}

}  // namespace kinelab::app
