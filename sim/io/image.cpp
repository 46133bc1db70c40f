#include "sim/io/image.hpp"

#include <fmt/core.h>
#include <stb_image.h>

#include <algorithm>
#include <memory>

#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"

namespace kinelab::sim {

Image decode_image(std::string_view bytes, std::string_view name) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const int size = static_cast<int>(bytes.size());
  const auto failure = [&] {
    return InputError(fmt::format("{}: cannot read the image: {}", name, stbi_failure_reason()));
  };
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

}  // namespace kinelab::sim
