#pragma once

#include <cstdint>
#include <functional>
#include <glm/vec2.hpp>
#include <string>
#include <string_view>

// The embedded font, for charts. A size is that of an em, in pixels.
namespace kinelab::app::plot {

// From a line's middle down to its baseline, in ems.
inline constexpr double baseline_drop = 0.36;

// A byte that is no part of UTF-8 becomes U+FFFD, and what XML cannot hold becomes a space.
std::u32string letters_of(std::string_view text);
double text_width(std::u32string_view text, double size);
// With "…" in place of as much of its middle as is needed. Labels that are alike tend to differ at an end.
std::u32string shortened(std::u32string text, double size, double width);
// Calls cover(x, y, share) for each pixel that the text touches, if its baseline starts at `pen`.
void trace_text(std::u32string_view text, double size, glm::dvec2 pen,
                const std::function<void(int, int, float)>& cover);

}  // namespace kinelab::app::plot
