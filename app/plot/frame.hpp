#pragma once

#include "app/plot/drawing.hpp"
#include "app/plot/scale.hpp"

namespace kinelab::app::plot {

// A pair of axes at its place in a picture or in the window.
struct Frame {
  Box box;
  Scale x, y;

  // In pixels. It has a NaN if the point cannot be drawn.
  glm::dvec2 place(double x_value, double y_value) const;
  bool contains(glm::dvec2 pixel) const;
  // The pieces of a curve that are inside, in pixels, without the points that would not show.
  std::vector<Points> trace(const Curve& curve) const;
};

}  // namespace kinelab::app::plot
