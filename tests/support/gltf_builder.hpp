#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdint>
#include <string>
#include <vector>

namespace kinelab::test {

inline std::string data_uri(std::string_view bytes) {
  std::string uri = "data:,";
  for (const unsigned char byte : bytes) uri += fmt::format("%{:02x}", byte);
  return uri;
}

// Writes small .gltf files. Each accessor has a buffer and a buffer view of its own, all three of one index.
class GltfBuilder {
 public:
  // `type` is such as "VEC3". Bytes are written as normalised.
  template <class Component = float>
  int accessor(std::string_view type, const std::vector<Component>& values) {
    const std::string_view bytes(reinterpret_cast<const char*>(values.data()),
                                 values.size() * sizeof(Component));
    const int components = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
    const int index = static_cast<int>(accessors.size());
    buffers.push_back(fmt::format(R"({{"byteLength": {}, "uri": "{}"}})", bytes.size(), data_uri(bytes)));
    views_.push_back(fmt::format(R"({{"buffer": {}, "byteLength": {}}})", index, bytes.size()));
    constexpr int component_types[] = {0, 5121, 5123, 0, 5126};  // by size
    accessors.push_back(fmt::format(
        R"({{"bufferView": {}, "type": "{}", "count": {}, "componentType": {}, "normalized": {}}})", index,
        type, values.size() / components, component_types[sizeof(Component)], sizeof(Component) == 1));
    return index;
  }

  // `rest` is the file's other members, such as "nodes": [...].
  std::string text(std::string_view rest) const {
    return fmt::format(
        R"({{"asset": {{"version": "2.0"}}, "buffers": [{}], "bufferViews": [{}], "accessors": [{}], {}}})",
        fmt::join(buffers, ", "), fmt::join(views_, ", "), fmt::join(accessors, ", "), rest);
  }

  std::vector<std::string> buffers, accessors;

 private:
  std::vector<std::string> views_;
};

// Accessor 0 is the unit square in the plane z = 0, as a fan that faces +z.
inline GltfBuilder unit_square() {
  GltfBuilder file;
  file.accessor("VEC3", {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0});
  return file;
}

}  // namespace kinelab::test
