#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <string>
#include <vector>

// A chart that has been laid out, as either back end draws it. Lengths are in pixels, from the top left.
namespace kinelab::app::plot {

using Rgb = std::uint32_t;  // sRGB, as 0xRRGGBB
using Points = std::vector<glm::dvec2>;

inline constexpr Rgb ink = 0x232a35, faint_ink = 0x5a6472;

struct Box {
  glm::dvec2 corner{0}, size{0};

  glm::dvec2 end() const { return corner + size; }
};

// Lines with round ends and joints. One of a single point is a dot.
struct Stroke {
  std::vector<Points> lines;
  Rgb color = ink;
  double width = 1;
  std::vector<double> dashes;  // lengths that are drawn and left out in turn; empty if it is solid
};

// A convex polygon, whose corners go clockwise.
struct Patch {
  Points corners;
  Rgb color = ink;
};

struct Caption {
  enum class Anchor { start, middle, end };

  std::u32string text;
  glm::dvec2 at{0};  // on the baseline
  double size = 0;   // of an em
  Anchor anchor = Anchor::start;
  Rgb color = ink;
  bool reads_upward = false;
};

// On white, in this order.
struct Drawing {
  int width = 0, height = 0;
  std::vector<Stroke> strokes;
  std::vector<Patch> patches;
  std::vector<Caption> captions;
};

}  // namespace kinelab::app::plot
