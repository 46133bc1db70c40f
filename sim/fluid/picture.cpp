#include "sim/fluid/picture.hpp"

#include "sim/core/require.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/fluid/picture.cpp"
#include <hwy/foreach_target.h>

#include "sim/core/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace kinelab::sim::HWY_NAMESPACE {

void paint_band(const Field& temperature, std::uint8_t* pixels, std::size_t channels, int begin, int end) {
  const hn::Rebind<std::uint8_t, decltype(floats)> bytes;
  const std::size_t width = temperature.width();
  auto* line = reinterpret_cast<std::uint8_t*>(scratch_rows(temperature.stride(), 1));
  for (int y = begin; y < end; ++y) {
    for (std::size_t x = 0; x < width; x += lanes) {
      const Floats t = clamp(load(temperature.row(y) + x), -1, 1);
      const auto channel = [&](float at_one) HWY_ATTR {
        return DemoteTo(bytes, NearestInt(t * all(at_one)));
      };  // below 0 it is 0
      if (channels == 3) {
        hn::StoreInterleaved3(channel(0xff), channel(-0xb2), channel(-0xff), bytes, line + 3 * x);
      } else {
        hn::StoreInterleaved4(channel(0xff), channel(-0xb2), channel(-0xff), hn::Set(bytes, 0xff), bytes,
                              line + 4 * x);
      }
    }
    std::copy_n(line, width * channels, pixels + y * width * channels);
  }
}

}  // namespace kinelab::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelab::sim {

HWY_EXPORT(paint_band);

void paint_temperature(const Field& temperature, std::span<std::uint8_t> pixels, int channels) {
  require(channels == 3 || channels == 4, "a picture has 3 or 4 channels, not {}", channels);
  const std::size_t bytes = static_cast<std::size_t>(channels) * temperature.width() * temperature.height();
  require(pixels.size() >= bytes, "the picture needs {} bytes, not {}", bytes, pixels.size());
  for_each_band(temperature, [&](int begin, int end) {
    HWY_DYNAMIC_DISPATCH(paint_band)(temperature, pixels.data(), channels, begin, end);
  });
}

}  // namespace kinelab::sim
#endif
