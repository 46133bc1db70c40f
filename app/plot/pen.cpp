#include "app/plot/pen.hpp"

#include <cmath>
#include <numbers>

namespace kinelab::app::plot {

namespace {

// Okabe and Ito's colours, which the colour-blind can tell apart. Their yellow is too pale on white, so a
// wine red stands in for it.
constexpr Rgb pen_colors[] = {0x0072b2, 0xd55e00, 0x009e73, 0xe69f00, 0xcc79a7, 0x56b4e9, 0x33383f, 0x882255};

Rgb pen_color(std::size_t index) { return pen_colors[index % std::size(pen_colors)]; }

}  // namespace

Stroke Pen::stroke(std::vector<Points> lines) const {
  const std::vector<double> patterns[] = {{}, {0.45, 0.3}, {0.02, 0.25}, {0.5, 0.28, 0.02, 0.28}};  // ems
  std::vector<double> dashes = patterns[index / std::size(pen_colors) % std::size(patterns)];
  for (double& length : dashes) length *= em;
  return {std::move(lines), pen_color(index), 0.125 * em, std::move(dashes)};
}

Patch Pen::marker(glm::dvec2 centre) const {
  struct Polygon {
    int corners;
    double radius, turn;  // in ems, and in shares of a side from having a corner at the top
  };
  // A disc, a square, a triangle, a diamond and a triangle on its tip, of about one area.
  constexpr Polygon shapes[] = {{20, 0.26, 0}, {4, 0.32, 0.5}, {3, 0.36, 0}, {4, 0.33, 0}, {3, 0.36, 0.5}};
  const Polygon& shape = shapes[index % std::size(shapes)];
  Patch patch{.color = pen_color(index)};
  for (int i = 0; i < shape.corners; ++i) {
    const double angle = 2 * std::numbers::pi * (i + shape.turn) / shape.corners;
    patch.corners.push_back(centre + shape.radius * em * glm::dvec2(std::sin(angle), -std::cos(angle)));
  }
  return patch;
}

Stroke Pen::cross(glm::dvec2 centre) const {
  const glm::dvec2 falling(0.27 * em), rising(falling.x, -falling.y);
  return {{{centre - falling, centre + falling}, {centre - rising, centre + rising}},
          pen_color(index),
          0.15 * em};
}

}  // namespace kinelab::app::plot
