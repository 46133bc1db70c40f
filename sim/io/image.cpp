#include "sim/io/image.hpp"

#include <fmt/core.h>
#include <stb_image.h>
#include <webp/decode.h>

#include <algorithm>
#include <memory>

#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"

namespace kinelab::sim {

namespace {

Image decode_webp(const std::uint8_t* data, std::size_t size) {
  int width = 0;
  int height = 0;
  if (WebPGetInfo(data, size, &width, &height) == 0) throw InputError("its WebP header is damaged");
  limits::require_image_size(width, height);
  Image image(width, height, 4);
  if (WebPDecodeRGBAInto(data, size, image.bytes.data(), image.bytes.size(), 4 * width) == nullptr)
    throw InputError("this WebP is damaged or animated");
  return image;
}

Image decode_with_stb(const std::uint8_t* data, int size) {
  const auto failure = [] { return InputError(stbi_failure_reason() ? stbi_failure_reason() : "damaged"); };
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(data, size, &width, &height, nullptr) == 0) throw failure();
  limits::require_image_size(width, height);
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(data, size, &width, &height, nullptr, 4), stbi_image_free);
  if (!pixels) throw failure();
  Image image(width, height, 4);
  std::copy_n(pixels.get(), image.bytes.size(), image.bytes.begin());
  return image;
}

}  // namespace

Image::Image(int columns, int rows, int channel_count)
    : width(columns), height(rows), channels(channel_count) {
  if (width < 0 || height < 0 || channels < 1 || channels > 4)
    throw InputError(
        fmt::format("an image cannot have {} x {} pixels and {} channels", width, height, channels));
  if (const double size = 1.0 * width * height * channels; size > limits::file_bytes)
    limits::require_memory(size, "an image");
  bytes.resize(offset(0, height));
}

Image decode_image(std::string_view bytes, std::string_view name) {
  try {
    if (bytes.empty()) throw InputError("it is empty");
    limits::require_within(static_cast<double>(bytes.size()), limits::file_bytes, "bytes");
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    const bool is_webp = bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP";
    return is_webp ? decode_webp(data, bytes.size()) : decode_with_stb(data, static_cast<int>(bytes.size()));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: cannot read the image: {}", name, error.what()));
  }
}

}  // namespace kinelab::sim
