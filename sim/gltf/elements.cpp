#include "sim/gltf/elements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"

namespace kinelab::sim::gltf {

namespace {

template <class Component>
std::vector<double> read_as(std::string_view bytes, const Layout& layout) {
  const std::size_t size = sizeof(Component) * layout.components;
  const std::size_t stride = layout.stride > 0 ? layout.stride : size;
  if (stride < size) throw InputError("its byteStride is less than an element");
  if (layout.count > 0 && (layout.offset + size > bytes.size() ||
                           layout.count - 1 > (bytes.size() - layout.offset - size) / stride)) {
    throw InputError("it runs past the end of its bufferView");
  }
  const bool is_fraction = layout.is_normalized && std::is_integral_v<Component>;
  std::vector<double> numbers;
  numbers.reserve(layout.count * layout.components);
  for (std::size_t i = 0; i < layout.count; ++i) {
    for (std::size_t within = 0; within < size; within += sizeof(Component)) {
      Component stored;
      std::memcpy(&stored, &bytes[layout.offset + i * stride + within], sizeof stored);
      const double value = stored;
      if (!(std::abs(value) <= limits::coordinate))
        throw InputError("it holds a number that is not finite, or too large");
      numbers.push_back(is_fraction ? std::max(value / std::numeric_limits<Component>::max(), -1.0) : value);
    }
  }
  return numbers;
}

}  // namespace

std::vector<double> read_elements(std::string_view bytes, const Layout& layout) {
  switch (layout.type) {
    case ComponentType::int8:
      return read_as<std::int8_t>(bytes, layout);
    case ComponentType::uint8:
      return read_as<std::uint8_t>(bytes, layout);
    case ComponentType::int16:
      return read_as<std::int16_t>(bytes, layout);
    case ComponentType::uint16:
      return read_as<std::uint16_t>(bytes, layout);
    case ComponentType::uint32:
      return read_as<std::uint32_t>(bytes, layout);
    case ComponentType::float32:
      return read_as<float>(bytes, layout);
  }
  throw InputError(fmt::format("{} is no componentType", static_cast<std::size_t>(layout.type)));
}

}  // namespace kinelab::sim::gltf
