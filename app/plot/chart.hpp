#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// Line charts for slides and reports. They need no OpenGL.
namespace kinelab::app {

struct Curve {
  std::string label;         // for the legend; curves with the same label share a colour
  std::vector<double> x, y;  // a point that is not finite leaves a gap
  bool has_markers = false;
  bool has_diverged = false;  // its last values may lie far outside the chart, and do not set its range
};

struct Range {
  double low = 0, high = 1;
};

struct Axis {
  std::string label;            // with its unit, as in "time (s)"
  bool is_logarithmic = false;  // a value that is not above zero then leaves a gap
  std::optional<Range> range;   // else it fits the curves
};

// One pair of axes.
struct Panel {
  Axis x, y;
  std::vector<Curve> curves;
};

struct Chart {
  std::string title, subtitle;
  std::vector<Panel> panels;
  bool is_side_by_side = false;    // else the panels are stacked
  int width = 1280, height = 720;  // in pixels
};

// Throws sim::InputError unless the name ends in .png or .svg.
void check_chart_name(const std::filesystem::path& file);
// The bytes of a PNG or SVG file, by the name's ending.
std::string chart_file(const Chart& chart, const std::filesystem::path& name);

}  // namespace kinelab::app
