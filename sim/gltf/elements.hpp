#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace kinelab::sim::gltf {

// The values of an accessor's componentType.
enum class ComponentType : std::size_t { int8 = 5120, uint8, int16, uint16, uint32 = 5125, float32 };

// How an array of scalars, vectors or matrices lies in bytes.
struct Layout {
  ComponentType type = ComponentType::float32;
  std::size_t components = 1;
  std::size_t count = 0;
  bool is_normalized = false;  // integers stand for 0 to 1, or -1 to 1
  std::size_t offset = 0;
  std::size_t stride = 0;  // 0 if there are no gaps
};

// All the components, in order. Throws InputError if they are not all there, or not all finite.
std::vector<double> read_elements(std::string_view bytes, const Layout& layout);

}  // namespace kinelab::sim::gltf
