#include <fmt/core.h>
#include <libdeflate.h>

#include <cstdlib>
#include <memory>

#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"
#include "sim/io/image.hpp"

namespace {

// Gives memory from malloc, as stb_image_write expects.
unsigned char* compress(unsigned char* data, int size, int* compressed_size, int level) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  if (!compressor) return nullptr;
  const std::size_t room = libdeflate_zlib_compress_bound(compressor.get(), size);
  auto* compressed = static_cast<unsigned char*>(std::malloc(room));
  if (compressed == nullptr) return nullptr;
  *compressed_size =
      static_cast<int>(libdeflate_zlib_compress(compressor.get(), data, size, compressed, room));
  return compressed;
}

}  // namespace

// A private copy of the writer, whose settings no other user of the library shares.
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBIW_ZLIB_COMPRESS compress
#define STBIW_CRC32(data, size) libdeflate_crc32(0, data, size)
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image_write.h>

namespace kinelab::sim {

std::string encode_png(const Image& image) {
  if (image.width < 1 || image.height < 1 || image.channels < 1 || image.channels > 4 ||
      image.bytes.size() != image.offset(0, image.height)) {
    throw InputError(fmt::format("cannot make a PNG of {} x {} pixels and {} channels from {} bytes",
                                 image.width, image.height, image.channels, image.bytes.size()));
  }
  // The writer counts bytes in an int.
  limits::require_within(static_cast<double>(image.bytes.size() + image.height), limits::file_bytes,
                         "bytes in an image");
  // Trying all five filters on each row takes longer than the compression does, and gains little.
  [[maybe_unused]] static const bool is_configured = [] {
    constexpr int up_filter = 2;
    stbi_write_force_png_filter = up_filter;
    stbi_write_png_compression_level = 1;
    return true;
  }();
  std::string png;
  const auto append = [](void* text, void* data, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(append, &png, image.width, image.height, image.channels, image.bytes.data(),
                             0) == 0) {
    throw std::bad_alloc();
  }
  return png;
}

}  // namespace kinelab::sim
