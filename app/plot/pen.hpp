#pragma once

#include "app/plot/drawing.hpp"

namespace kinelab::app::plot {

// How the curves of one label are drawn. When the colours run out, they come round again with dashes.
struct Pen {
  std::size_t index;  // among the chart's labels
  double em;          // the size of the chart's type, in pixels

  Stroke stroke(std::vector<Points> lines) const;
  Patch marker(glm::dvec2 centre) const;
  // For the place where a curve that has diverged is last seen.
  Stroke cross(glm::dvec2 centre) const;
};

}  // namespace kinelab::app::plot
