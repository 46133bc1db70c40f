#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/vec4.hpp>
#include <span>

namespace kinelab::render {

// Linear RGB and opacity.
using Color = glm::vec4;

// From the usual 0xRRGGBB notation, which is sRGB.
inline Color srgb(std::uint32_t hex, float alpha = 1) {
  const auto linear = [hex](int shift) {
    const float c = static_cast<float>((hex >> shift) & 0xff) / 255;
    return c <= 0.04045F ? c / 12.92F : std::pow((c + 0.055F) / 1.055F, 2.4F);
  };
  return {linear(16), linear(8), linear(0), alpha};
}

// Between evenly spaced colours, from the first at 0 to the last at 1.
inline Color color_at(std::span<const Color> ramp, float share) {
  const float place = (share > 0 ? std::min(share, 1.0F) : 0) * static_cast<float>(ramp.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return glm::mix(ramp[below], ramp[std::min(below + 1, ramp.size() - 1)], place - static_cast<float>(below));
}

inline Color faded(Color color, float alpha) { return {color.r, color.g, color.b, alpha}; }

// The colours that all scenes share.
namespace palette {
inline const Color red = srgb(0xe0533d);
inline const Color orange = srgb(0xf29e38);
inline const Color green = srgb(0x3fae7a);
inline const Color teal = srgb(0x23a3b0);
inline const Color blue = srgb(0x3b7dd8);
inline const Color violet = srgb(0x8a63d2);
inline const Color cream = srgb(0xf3e9d6);
inline const Color grey = srgb(0x8e97a5);
inline const Color ink = srgb(0x232a35);
}  // namespace palette

}  // namespace kinelab::render
