#pragma once

#include "app/window/style.hpp"
#include "app/workbench/live_plot.hpp"
#include "app/workbench/runner.hpp"

namespace kinelab::app {

// Plots of any scene's probes, side by side. It starts with those that the scene declares.
class PlotPanel {
 public:
  explicit PlotPanel(Runner& runner) : runner_(runner) {}

  void draw(const Area& area, const Display& display);
  // One plot then has the whole panel, which should be given more height.
  bool is_enlarged() const { return enlarged_.has_value(); }
  void shrink() { enlarged_.reset(); }

 private:
  void draw_one(std::size_t index, const Area& area, const Display& display);
  float draw_buttons(std::size_t index, const Area& area, const Display& display);
  void draw_save_dialog();

  Runner& runner_;
  std::string scene_;
  std::vector<LivePlot> plots_;
  std::optional<std::size_t> enlarged_;

  Chart to_save_;  // as it was when the user asked
  bool must_ask_name_ = false;
  std::string name_ = "out/plot.png";
  int size_[2] = {1280, 720};
};

}  // namespace kinelab::app
