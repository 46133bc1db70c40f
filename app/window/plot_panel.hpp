#pragma once

#include "app/window/style.hpp"
#include "app/workbench/display.hpp"

namespace kinelab::app {

// Plots of any scene's probes, side by side. It starts with those that the scene declares.
class PlotPanel {
 public:
  void draw(const Area& area, const Display& display);

 private:
  std::string scene_;
  std::vector<Plot> plots_;
};

}  // namespace kinelab::app
