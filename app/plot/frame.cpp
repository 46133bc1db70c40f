#include "app/plot/frame.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace kinelab::app::plot {

namespace {

bool is_drawable(glm::dvec2 pixel) { return !std::isnan(pixel.x + pixel.y); }

// The shares of the way from a to b between which it is in the box. If there are none, low is above high.
Range part_inside(const Box& box, glm::dvec2 a, glm::dvec2 b) {
  Range part;
  for (const int axis : {0, 1}) {
    const double way = b[axis] - a[axis];
    const double to_start = box.corner[axis] - a[axis], to_end = box.end()[axis] - a[axis];
    if (way == 0) {
      if (to_start > 0 || to_end < 0) return {1, 0};
      continue;
    }
    part.low = std::max(part.low, std::min(to_start / way, to_end / way));
    part.high = std::min(part.high, std::max(to_start / way, to_end / way));
  }
  return part;
}

// Of the points that follow each other in one narrow column, only the ends and the extremes show.
Points thinned(const Points& line) {
  const auto column = [&](std::size_t i) { return std::floor(2 * line[i].x); };
  Points kept;
  for (std::size_t first = 0, end = 0; first < line.size(); first = end) {
    std::size_t top = first, bottom = first;
    for (end = first + 1; end < line.size() && column(end) == column(first); ++end) {
      if (line[end].y < line[top].y) top = end;
      if (line[end].y > line[bottom].y) bottom = end;
    }
    for (const std::size_t i : {first, std::min(top, bottom), std::max(top, bottom), end - 1}) {
      if (kept.empty() || kept.back() != line[i]) kept.push_back(line[i]);
    }
  }
  return kept;
}

}  // namespace

glm::dvec2 Frame::place(double x_value, double y_value) const {
  return box.corner + box.size * glm::dvec2(x.share(x_value), 1 - y.share(y_value));
}

bool Frame::contains(glm::dvec2 pixel) const {
  return is_drawable(pixel) && part_inside(box, pixel, pixel).low == 0;
}

std::vector<Points> Frame::trace(const Curve& curve) const {
  std::vector<Points> lines;
  glm::dvec2 previous(NAN);
  for (std::size_t i = 0; i < std::min(curve.x.size(), curve.y.size()); ++i) {
    const glm::dvec2 point = place(curve.x[i], curve.y[i]);
    if (!is_drawable(previous)) {
      if (contains(point)) lines.push_back({point});
    } else if (is_drawable(point)) {
      if (const Range part = part_inside(box, previous, point); part.low <= part.high) {
        if (!contains(previous)) lines.push_back({glm::mix(previous, point, part.low)});
        lines.back().push_back(glm::mix(previous, point, part.high));
      }
    }
    previous = point;
  }
  for (Points& line : lines) line = thinned(line);
  return lines;
}

}  // namespace kinelab::app::plot
