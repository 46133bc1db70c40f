#pragma once

#include "app/workbench/runner.hpp"

namespace kinelab::app {

// A scene's description, presets and keys, and a control for each of its parameters.
class ParameterPanel {
 public:
  explicit ParameterPanel(Runner& runner) : runner_(runner) {}

  void draw(const Display& display);
  // Its parts, for a panel with another layout.
  void draw_keys(const Declaration& scene);
  void draw_copy_button(const Settings& settings);
  void draw_row(const Parameter& parameter, const Value& value);

 private:
  void draw_actions(const Settings& settings);
  void draw_group(const Settings& settings, const std::string& group);
  void draw_joint(const Display& display, int joint);
  bool slide(float& place);
  void draw_slider(const Parameter& parameter, double value);
  void draw_field(const Parameter& parameter, const Value& value);
  void draw_components(const Parameter& parameter, const std::vector<double>& numbers, float width);
  void draw_parts(const Parameter& parameter, std::vector<double> numbers, float width);
  void set_one(const Parameter& parameter, std::span<const double> numbers, std::size_t index,
               std::string text);
  std::optional<std::string> draw_text(const std::string& name, std::string shown, const std::string& unit);
  void draw_choice(const Parameter& parameter, const std::string& value, bool has_preview);
  void set(const Parameter& parameter, std::string text) {
    runner_.apply(Assignment{parameter.name, std::move(text)});
  }

  Runner& runner_;
  // The slider that is held and the field that is typed in are ahead of the simulation.
  const Parameter* slid_ = nullptr;
  double slid_value_ = 0;
  std::string typed_name_, typed_;
};

// The command that starts a scene with these settings, for a POSIX shell.
std::string command_line_for(const Settings& settings);

}  // namespace kinelab::app
