#include "sim/gltf/meshopt.hpp"

#include <meshoptimizer.h>

namespace kinelab::sim::gltf {

namespace {

enum Codec { attributes, triangles, indices };
enum Filter { none, octahedral, quaternion, exponential };
constexpr std::string_view mode_names[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
constexpr std::string_view filter_names[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"};

// The extension's rules. The library asserts them.
bool is_valid(int mode, int filter, std::size_t count, std::size_t stride) {
  if (mode != attributes)
    return filter == none && (stride == 2 || stride == 4) && (mode == indices || count % 3 == 0);
  if (filter == octahedral) return stride == 4 || stride == 8;
  if (filter == quaternion) return stride == 8;
  return stride > 0 && stride <= 256 && stride % 4 == 0;
}

}  // namespace

std::string decode_meshopt(const Json& extension, std::string_view compressed) {
  const int mode = extension["mode"].choice(mode_names);
  const int filter = extension["filter"] ? extension["filter"].choice(filter_names) : none;
  const std::size_t count = extension["count"].count();
  const std::size_t stride = extension["byteStride"].count();
  if (!is_valid(mode, filter, count, stride))
    throw extension.error("has a mode, filter, count and byteStride that do not go together");

  constexpr decltype(&meshopt_decodeVertexBuffer) decoders[] = {
      meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
  std::string bytes(count * stride, '\0');
  if (decoders[mode](bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(compressed.data()),
                     compressed.size()) != 0) {
    throw extension.error("cannot be decoded: it is damaged, or of a newer version of meshopt");
  }
  if (filter == octahedral) meshopt_decodeFilterOct(bytes.data(), count, stride);
  if (filter == quaternion) meshopt_decodeFilterQuat(bytes.data(), count, stride);
  if (filter == exponential) meshopt_decodeFilterExp(bytes.data(), count, stride);
  return bytes;
}

}  // namespace kinelab::sim::gltf
