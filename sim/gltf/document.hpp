#pragma once

#include <filesystem>
#include <map>

#include "sim/gltf/json.hpp"

namespace kinelab::sim::gltf {

// A .gltf or .glb file: its JSON, and the bytes that this refers to, which are read and decompressed when
// they are first asked for. Whatever is wrong with them throws InputError.
class Document {
 public:
  // `bytes` must outlive it.
  Document(std::string_view bytes, std::filesystem::path path);

  Json operator[](std::string_view key) const { return root_[key]; }
  // The item that `index` refers to in one of the file's lists, such as "meshes".
  Json follow(const Json& index, std::string_view list) const;

  // The bytes of the buffer view that `index` refers to.
  std::string_view view_bytes(const Json& index);
  // The bytes at the `uri` of a buffer or an image.
  std::string uri_bytes(const Json& owner) const;
  // All the numbers of the accessor that `index` refers to, with strides, normalised integers and sparse
  // values resolved.
  const std::vector<double>& numbers(const Json& index, std::size_t components);

  // Call this before keeping more numbers: a small file can claim any size, or use one mesh many times over.
  void reserve_numbers(double count);

  void warn(std::string_view message);
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  // The bytes that an object's buffer, byteOffset and byteLength mark out.
  std::string_view range_bytes(const Json& range);
  std::vector<double> read_accessor(const Json& accessor, std::size_t components);

  std::filesystem::path path_;
  Json root_;
  std::string_view binary_chunk_;
  // Each by its index in the file.
  std::map<std::size_t, std::string> buffers_, decompressed_views_;
  std::map<std::size_t, std::vector<double>> accessors_;
  double numbers_kept_ = 0;
  std::vector<std::string> warnings_;
};

}  // namespace kinelab::sim::gltf
