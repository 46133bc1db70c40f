#include "sim/gltf/glb_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"

namespace kinelab::sim::gltf {

namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they are");

// The types of an accessor's components, by OpenGL's numbers.
constexpr int gl_unsigned_short = 5123, gl_unsigned_int = 5125, gl_float = 5126;

template <class Number>
std::string copy_bytes(std::span<const Number> numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()};
}

std::string words(std::initializer_list<std::size_t> numbers) {
  return copy_bytes<std::uint32_t>(std::vector<std::uint32_t>(numbers.begin(), numbers.end()));
}

void pad(std::string& bytes, char filler) { bytes.resize((bytes.size() + 3) / 4 * 4, filler); }

// A name may come from a file that is not UTF-8.
std::string json_text(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

int GlbFile::add(const std::string& list, nlohmann::json item) {
  nlohmann::json& items = root_[list];
  items.push_back(std::move(item));
  return static_cast<int>(items.size()) - 1;
}

int GlbFile::add_once(const std::string& list, const nlohmann::json& item) {
  const auto [entry, is_new] = added_once_.try_emplace(list + json_text(item));
  if (is_new) entry->second = add(list, item);
  return entry->second;
}

void GlbFile::attach(int child, int parent) {
  if (parent < 0) {
    scene_nodes_.push_back(child);
  } else {
    node(parent)["children"].push_back(child);
  }
}

int GlbFile::add_view(std::string bytes, Use use) {
  nlohmann::json view{{"buffer", 0}, {"byteOffset", binary_bytes_}, {"byteLength", bytes.size()}};
  if (use != other) view["target"] = use;
  pad(bytes, '\0');
  binary_bytes_ += bytes.size();
  views_.push_back(std::move(bytes));
  return add("bufferViews", std::move(view));
}

int GlbFile::add_accessor(std::string bytes, Use use, int component_type, int width, std::size_t components) {
  const std::string type = width == 1 ? "SCALAR" : width == 16 ? "MAT4" : fmt::format("VEC{}", width);
  return add("accessors", {{"bufferView", add_view(std::move(bytes), use)},
                           {"componentType", component_type},
                           {"type", type},
                           {"count", components / width}});
}

int GlbFile::add_floats(std::span<const float> numbers, int width, Use use, bool with_bounds) {
  if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); }))
    throw Diverged("a number for the glTF file is not finite; some value is too large or too small");
  const int index = add_accessor(copy_bytes(numbers), use, gl_float, width, numbers.size());
  for (int c = 0; with_bounds && c < width; ++c) {
    float low = numbers[c], high = low;
    for (std::size_t i = c; i < numbers.size(); i += width) {
      low = std::min(low, numbers[i]);
      high = std::max(high, numbers[i]);
    }
    root_["accessors"][index]["min"].push_back(low);
    root_["accessors"][index]["max"].push_back(high);
  }
  return index;
}

int GlbFile::add_indices(std::span<const std::uint32_t> numbers) {
  return add_accessor(copy_bytes(numbers), indices, gl_unsigned_int, 1, numbers.size());
}

int GlbFile::add_joints(std::span<const std::uint16_t> four_for_each_vertex) {
  return add_accessor(copy_bytes(four_for_each_vertex), vertices, gl_unsigned_short, 4,
                      four_for_each_vertex.size());
}

int GlbFile::add_identity(std::uint32_t rows) {
  std::vector<std::uint32_t> places;
  for (std::uint32_t row = 0; row < rows; ++row) places.push_back(row * (rows + 1));
  nlohmann::json sparse{{"count", rows}};
  sparse["indices"]["bufferView"] = add_view(copy_bytes<std::uint32_t>(places), other);
  sparse["indices"]["componentType"] = gl_unsigned_int;
  sparse["values"]["bufferView"] = add_view(copy_bytes<float>(std::vector<float>(rows, 1)), other);
  return add("accessors",
             {{"componentType", gl_float}, {"type", "SCALAR"}, {"count", rows * rows}, {"sparse", sparse}});
}

double GlbFile::bytes() const {
  return static_cast<double>(binary_bytes_) + bytes_per_accessor * static_cast<double>(views_.size());
}

// As in chapter 4 of the glTF 2.0 specification: a header, and then chunks that each start with their size.
void GlbFile::write(OutputFile& output) {
  root_["asset"] = {{"version", "2.0"}, {"generator", "kinelab"}};
  root_["scene"] = 0;
  root_["scenes"][0]["name"] = "Scene";
  // No list may be empty.
  if (!scene_nodes_.empty()) root_["scenes"][0]["nodes"] = scene_nodes_;
  for (const std::string& name : extensions_) root_["extensionsUsed"].push_back(name);
  if (binary_bytes_ > 0) root_["buffers"][0]["byteLength"] = binary_bytes_;
  std::string text = json_text(root_);
  pad(text, ' ');

  constexpr std::size_t header = 12, chunk_header = 8, version = 2;
  const std::size_t size =
      header + chunk_header + text.size() + (binary_bytes_ > 0 ? chunk_header + binary_bytes_ : 0);
  limits::require_within(static_cast<double>(size), limits::file_bytes, "bytes in a glTF file");
  output.write("glTF" + words({version, size, text.size()}) + "JSON");
  output.write(text);
  if (binary_bytes_ > 0) output.write(words({binary_bytes_}) + "BIN" + '\0');
  for (const std::string& view : views_) output.write(view);
}

}  // namespace kinelab::sim::gltf
