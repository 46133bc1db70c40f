#include "app/window/parameter_panel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "app/scene_file/examples.hpp"
#include "app/window/motion_panel.hpp"
#include "app/window/style.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

using Kind = Parameter::Kind;

// A slider runs from 0 to 1. A logarithmic one that starts at 0 has four decades, and 0 at its very end.
double least_logarithmic(const Parameter& p) {
  return p.slider_min > 0 ? p.slider_min : p.kind == Kind::integer ? 0.9 : p.slider_max * 1e-4;
}

float place_of(const Parameter& p, double value) {
  if (!p.is_logarithmic) return static_cast<float>((value - p.slider_min) / (p.slider_max - p.slider_min));
  return static_cast<float>(std::log(std::max(value / least_logarithmic(p), 1.0)) /
                            std::log(p.slider_max / least_logarithmic(p)));
}

double value_at(const Parameter& p, float place) {
  if (place <= 0 || place >= 1) return place <= 0 ? p.slider_min : p.slider_max;
  const double value = p.is_logarithmic
                           ? least_logarithmic(p) * std::pow(p.slider_max / least_logarithmic(p), place)
                           : p.slider_min + place * (p.slider_max - p.slider_min);
  return p.kind == Kind::integer ? std::round(value) : sim::parse_number(fmt::format("{:.3g}", value));
}

std::string shell_word(const std::string& text) {
  if (text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/") ==
      std::string::npos)
    return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string{c};
  return word + "'";
}

}  // namespace

std::string command_line_for(const Settings& settings) {
  const Declaration& scene = settings.declaration();
  const bool is_file = scene.scene_file && !find_example(scene.name);
  std::string line =
      "kinelab open " + (is_file ? shell_word(std::filesystem::absolute(scene.name).string()) : scene.name);
  for (const auto& [name, value] : settings.changes()) {
    const bool is_path = settings.declaration().find(name)->kind == Kind::file;
    line +=
        " --set " + shell_word(name + "=" + (is_path ? std::filesystem::absolute(value).string() : value));
  }
  return settings.seed() == 1 ? line : fmt::format("{} --seed {}", line, settings.seed());
}

void ParameterPanel::draw(const Display& display) {
  const Settings& settings = *display.settings;
  const Declaration& scene = settings.declaration();
  ImGui::PushID(scene.name.c_str());
  paragraph(scene.advice, colors::muted);
  for (const std::string& warning : display.warnings) paragraph(warning, colors::warning);
  ImGui::Spacing();
  draw_actions(settings);
  ImGui::Spacing();

  std::vector<std::string_view> drawn;
  bool has_tree = false;
  for (const Parameter& parameter : scene.parameters) {
    if (!drawn.empty() && parameter.group == drawn.back()) continue;
    if (std::ranges::count(drawn, parameter.group) > 0) continue;
    drawn.emplace_back(parameter.group);
    if (parameter.group.starts_with(Declaration::joint_group)) {
      has_tree = true;
    } else if (ImGui::CollapsingHeader(parameter.group.c_str(),
                                       drawn.size() <= 2 ? ImGuiTreeNodeFlags_DefaultOpen : 0)) {
      draw_group(settings, parameter.group);
    }
  }
  if (!display.motions.empty()) draw_joint_match(runner_, display, display.motions[0]);
  if (has_tree && ImGui::CollapsingHeader("Joints")) draw_joint(display, -1);
  ImGui::PopID();
}

void ParameterPanel::draw_keys(const Declaration& scene) {
  for (const Key& key : scene.keys) {
    if (wide_button(fmt::format("{}  ({})", key.help, key.name).c_str())) runner_.apply(KeyPress{key.name});
  }
}

void ParameterPanel::draw_actions(const Settings& settings) {
  const Declaration& scene = settings.declaration();
  draw_keys(scene);
  const auto start_from = [&](std::vector<Assignment> assignments) {
    for (const Assignment& change : settings.changes()) {
      if (scene.find(change.name)->kind == Kind::file) assignments.insert(assignments.begin(), change);
    }
    runner_.post([start = start_of(settings, assignments)](Session& session) { session.open_preset(start); });
  };
  ImGui::SetNextItemWidth((ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2);
  if (ImGui::BeginCombo("##presets", "Presets")) {
    if (ImGui::Selectable("the defaults")) start_from({});
    for (const Preset& preset : scene.presets) {
      if (ImGui::Selectable(preset.name.c_str())) start_from(preset.assignments);
      ImGui::SameLine(scaled(120));
      ImGui::TextDisabled("%s", preset.help.c_str());
    }
    ImGui::EndCombo();
  }
  ImGui::SameLine();
  draw_copy_button(settings);
}

void ParameterPanel::draw_copy_button(const Settings& settings) {
  if (wide_button("Copy command")) {
    ImGui::SetClipboardText(command_line_for(settings).c_str());
    runner_.post([line = command_line_for(settings)](Session& session) {
      session.notices.push_back({"Copied: " + line});
    });
  }
  tooltip("Copies the command line that starts this scene with the present settings");
}

void ParameterPanel::draw_group(const Settings& settings, const std::string& group) {
  const std::vector<Parameter>& parameters = settings.declaration().parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].group == group && !parameters[i].is_idle) draw_row(parameters[i], settings.values()[i]);
  }
}

// A joint's only child is listed at its own depth, so that a limb does not run off the panel.
void ParameterPanel::draw_joint(const Display& display, int joint) {
  const auto children = std::ranges::count(display.joints, joint, &JointPosition::parent);
  for (int child = joint + 1; child < std::ssize(display.joints); ++child) {
    if (display.joints[child].parent != joint) continue;
    const std::string& name = display.joints[child].name;
    if (children > 1) ImGui::Indent();
    ImGui::PushID(child);
    if (ImGui::TreeNodeEx(as_label(name).c_str(), ImGuiTreeNodeFlags_NoTreePushOnOpen))
      draw_group(*display.settings, Declaration::joint_group + name);
    ImGui::PopID();
    draw_joint(display, child);
    if (children > 1) ImGui::Unindent();
  }
}

void ParameterPanel::draw_row(const Parameter& parameter, const Value& value) {
  ImGui::PushID(parameter.name.c_str());
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - scaled(16);
  const float left = std::round(std::max(scaled(102), 0.34F * right));
  ImGui::BeginGroup();
  ImGui::AlignTextToFramePadding();
  // Under its joint, "lhand.rx" is just "rx", and so is a key under its thing.
  const std::size_t skipped = parameter.group.starts_with(Declaration::joint_group) ||
                                      parameter.name.starts_with(parameter.group + ".")
                                  ? parameter.name.rfind('.') + 1
                                  : 0;
  ImGui::TextUnformatted(parameter.name.c_str() + skipped);
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::max(left, ImGui::GetCursorPosX()));
  const float width = right - gap - ImGui::GetCursorPosX();

  const auto* list = std::get_if<std::vector<double>>(&value);
  // A list that may have one number for all has a slider while it does.
  const bool is_one =
      list != nullptr && list->size() == 1 && (parameter.is_logarithmic || parameter.slider_max != 1);
  if (parameter.kind == Kind::toggle) {
    if (bool is_on = std::get<bool>(value); ImGui::Checkbox("##toggle", &is_on))
      set(parameter, to_text(is_on));
  } else if (parameter.kind == Kind::choice) {
    ImGui::SetNextItemWidth(width);
    draw_choice(parameter, std::get<std::string>(value), true);
  } else if (list != nullptr && !parameter.parts.empty()) {
    draw_parts(parameter, *list, width);
  } else if (const auto* number = is_one ? list->data() : std::get_if<double>(&value)) {
    ImGui::SetNextItemWidth(width - scaled(94) - gap);
    draw_slider(parameter, *number);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(scaled(94));
    draw_field(parameter, slid_ == &parameter ? Value(slid_value_) : value);
  } else if (list != nullptr && (parameter.list_length == 2 || parameter.list_length == 3)) {
    draw_components(parameter, *list, width);
  } else {
    ImGui::SetNextItemWidth(width - (parameter.choices.empty() ? 0 : ImGui::GetFrameHeight() + gap));
    draw_field(parameter, value);
    if (!parameter.choices.empty()) {
      ImGui::SameLine();
      draw_choice(parameter, "", false);
    }
  }
  ImGui::EndGroup();
  if (ImGui::IsItemHovered()) {
    tooltip(fmt::format("{}{}.{}{}", parameter.help,
                        list == nullptr || parameter.unit.empty() ? "" : ", in " + parameter.unit,
                        parameter.needs_restart ? " It restarts the scene." : "",
                        parameter.raise_key.empty()
                            ? ""
                            : fmt::format(" Keys: {} {}", parameter.raise_key, parameter.lower_key)));
  }
  if (value != parameter.initial) {
    ImGui::SameLine(right - gap);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {scaled(3), ImGui::GetStyle().FramePadding.y});
    if (toggle_button("↺", false)) set(parameter, to_text(parameter.initial));
    ImGui::PopStyleVar();
    tooltip("Reset to " + to_text(parameter.initial));
  }
  ImGui::PopID();
}

// True if it moved.
bool ParameterPanel::slide(float& place) {
  const bool has_moved = ImGui::SliderFloat("##slider", &place, 0, 1, "",
                                            ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  if (ImGui::IsItemActivated()) runner_.post([](Session& session) { session.edits().begin_drag(); });
  if (ImGui::IsItemDeactivated()) runner_.post([](Session& session) { session.edits().end_drag(); });
  return has_moved;
}

void ParameterPanel::draw_slider(const Parameter& parameter, double value) {
  float place = place_of(parameter, slid_ == &parameter ? slid_value_ : value);
  if (slide(place)) {
    const double wanted = value_at(parameter, place);
    if (!parameter.needs_restart && (slid_ != &parameter || wanted != slid_value_))
      set(parameter, to_text(wanted));
    slid_ = &parameter;
    slid_value_ = wanted;
  }
  if (slid_ == &parameter && !ImGui::IsItemActive()) {
    if (parameter.needs_restart && slid_value_ != value) set(parameter, to_text(slid_value_));
    slid_ = nullptr;
  }
}

void ParameterPanel::draw_field(const Parameter& parameter, const Value& value) {
  const auto* number = std::get_if<double>(&value);
  const bool is_rounded = number != nullptr && (*number != std::floor(*number) || *number >= 1e9);
  const auto typed =
      draw_text(parameter.name, is_rounded ? fmt::format("{:.4g}", *number) : to_text(value), parameter.unit);
  if (parameter.kind == Kind::file && to_text(value).empty() && !ImGui::IsItemActive()) {
    const glm::vec2 start = vec(ImGui::GetItemRectMin()) + vec(ImGui::GetStyle().FramePadding);
    ImGui::GetWindowDrawList()->AddText(im(start), ImGui::GetColorU32(ImGuiCol_TextDisabled),
                                        "a file's path");
  }
  if (typed) set(parameter, *typed);
}

// Gives what was typed, once the field is left.
std::optional<std::string> ParameterPanel::draw_text(const std::string& name, std::string shown,
                                                     const std::string& unit) {
  if (typed_name_ == name) shown = typed_;
  if (ImGui::InputText("##field", &shown, ImGuiInputTextFlags_AutoSelectAll)) {
    typed_name_ = name;
    typed_ = shown;
  }
  if (ImGui::IsItemActive()) return {};
  const glm::vec2 padding = vec(ImGui::GetStyle().FramePadding);
  const float unit_left = ImGui::GetItemRectMax().x - ImGui::CalcTextSize(unit.c_str()).x - padding.x / 2;
  if (unit_left >= ImGui::GetItemRectMin().x + padding.x + ImGui::CalcTextSize(shown.c_str()).x) {
    ImGui::GetWindowDrawList()->AddText({unit_left, ImGui::GetItemRectMin().y + padding.y},
                                        ImGui::GetColorU32(colors::muted), unit.c_str());
  }
  if (typed_name_ != name) return {};
  typed_name_.clear();
  return is_escape_down() ? std::nullopt : std::optional(typed_);
}

// A field for each of x, y and z.
void ParameterPanel::draw_components(const Parameter& parameter, const std::vector<double>& numbers,
                                     float width) {
  const float gap = scaled(3), count = static_cast<float>(numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, gap);
    ImGui::PushID(static_cast<int>(i));
    ImGui::SetNextItemWidth(std::floor((width + gap) / count - gap));
    const auto typed = draw_text(fmt::format("{}[{}]", parameter.name, i), fmt::format("{:.4g}", numbers[i]),
                                 i + 1 == numbers.size() ? parameter.unit : "");
    ImGui::PopID();
    if (typed) set_one(parameter, numbers, i, *typed);
  }
}

// A line for each, with its name just left of its slider.
void ParameterPanel::draw_parts(const Parameter& parameter, std::vector<double> numbers, float width) {
  numbers.resize(parameter.parts.size(), numbers.at(0));
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  ImGui::BeginGroup();
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const char* const part = parameter.parts[i].c_str();
    const glm::vec2 at = vec(ImGui::GetCursorScreenPos());
    ImGui::GetWindowDrawList()->AddText(
        {at.x - gap - ImGui::CalcTextSize(part).x, at.y + ImGui::GetStyle().FramePadding.y},
        ImGui::GetColorU32(colors::muted), part);
    ImGui::PushID(part);
    ImGui::SetNextItemWidth(width - scaled(94) - gap);
    if (float place = place_of(parameter, numbers[i]);
        slide(place) && value_at(parameter, place) != numbers[i])
      set_one(parameter, numbers, i, to_text(value_at(parameter, place)));
    ImGui::SameLine();
    ImGui::SetNextItemWidth(scaled(94));
    if (const auto typed =
            draw_text(parameter.name + part, fmt::format("{:.5g}", numbers[i]), parameter.unit))
      set_one(parameter, numbers, i, *typed);
    ImGui::PopID();
  }
  ImGui::EndGroup();
}

void ParameterPanel::set_one(const Parameter& parameter, std::span<const double> numbers, std::size_t index,
                             std::string text) {
  std::vector<std::string> words;
  for (const double number : numbers) words.push_back(to_text(number));
  words[index] = std::move(text);
  set(parameter, fmt::format("{}", fmt::join(words, ",")));
}

void ParameterPanel::draw_choice(const Parameter& parameter, const std::string& value, bool has_preview) {
  if (!ImGui::BeginCombo("##choice", as_label(value).c_str(),
                         ImGuiComboFlags_HeightLarge | (has_preview ? 0 : ImGuiComboFlags_NoPreview)))
    return;
  for (const std::string& choice : parameter.choices) {
    if (ImGui::Selectable(as_label(choice).c_str(), choice == value)) set(parameter, choice);
  }
  ImGui::EndCombo();
}

}  // namespace kinelab::app
