#pragma once

#include <fmt/core.h>
#include <tiny_gltf.h>

#include <filesystem>
#include <span>

#include "sim/core/error.hpp"

namespace kinelab::sim::gltf {

// A file as tinygltf has parsed it. No index or offset in it has been checked, so it is read only through
// these functions, which throw InputError.
class Document {
 public:
  Document(std::string_view bytes, const std::filesystem::path& path);

  const tinygltf::Model& model() const { return model_; }

  template <class T>
  static const T& at(const std::vector<T>& list, std::int64_t index, std::string_view what) {
    if (index < 0 || index >= std::ssize(list))
      throw InputError(fmt::format("it refers to {} {}, and there are {}", what, index, list.size()));
    return list[index];
  }

  // All of an accessor's numbers, with strides, normalised integers and sparse values resolved.
  std::vector<double> numbers(int accessor, int components, std::string_view use) const;
  std::span<const unsigned char> view_bytes(int view) const;
  // What tinygltf has to say.
  const std::string& warning() const { return warning_; }

 private:
  void read_elements(int view, std::size_t offset, int component_type, bool is_normalized,
                     std::size_t components, std::span<double> result) const;

  tinygltf::Model model_;
  std::string warning_;
  mutable double numbers_read_ = 0;
};

}  // namespace kinelab::sim::gltf
