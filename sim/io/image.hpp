#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kinelab::sim {

// 8-bit sRGB pixels, top row first. Alpha is not premultiplied.
struct Image {
  int width = 0;
  int height = 0;
  int channels = 3;  // 3 for RGB, 4 for RGBA
  std::vector<std::uint8_t> bytes;

  Image() = default;
  // All zero. Throws InputError for a negative size, or for channels other than 1 to 4.
  Image(int columns, int rows, int channel_count);

  std::size_t offset(int x, int y) const { return (static_cast<std::size_t>(y) * width + x) * channels; }
};

// The bytes of a PNG file. Safe to call from several threads at once. Throws InputError if the image is
// empty, or its bytes do not match its size.
std::string encode_png(const Image& image);

// Reads a PNG, JPEG or WebP as RGBA. Throws InputError, naming `name`.
Image decode_image(std::string_view bytes, std::string_view name);

}  // namespace kinelab::sim
