#include "sim/gltf/document.hpp"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "sim/core/limits.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/text.hpp"

namespace kinelab::sim::gltf {

namespace {

using Json = nlohmann::json;

template <class T>
T stored(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

std::string_view json_of(std::string_view bytes) {
  if (!bytes.starts_with("glTF")) return bytes;
  constexpr std::size_t header = 20;
  if (bytes.size() < header || stored<std::uint32_t>(&bytes[8]) > bytes.size())
    throw InputError("the file is cut short");
  if (stored<std::uint32_t>(&bytes[4]) != 2)
    throw InputError("only glTF 2.0 is supported; export it again as that");
  const std::size_t length = stored<std::uint32_t>(&bytes[12]);
  const std::size_t after = header + length;
  if (after > bytes.size() ||
      (after + 8 <= bytes.size() && after + 8 + stored<std::uint32_t>(&bytes[after]) > bytes.size())) {
    throw InputError("a chunk runs past the end of the file");
  }
  return bytes.substr(header, length);
}

void check_depth(const Json& value, int depth) {
  limits::require_within(depth, limits::nesting_depth / 5, "levels of nested JSON");
  if (!value.is_structured()) return;
  for (const Json& inner : value) check_depth(inner, depth + 1);
}

// What must be known before tinygltf runs: it recurses without limit, and it fails on a compressed mesh
// before it says which extension that needs.
void check_json(std::string_view text) {
  const Json json = Json::parse(text);
  check_depth(json, 0);
  if (!json.at("asset").at("version").get<std::string>().starts_with("2."))
    throw InputError("only glTF 2.0 is supported; export it again as that");
  for (const std::string extension : json.value("extensionsRequired", Json::array())) {
    if (extension != "KHR_mesh_quantization")
      throw InputError(
          fmt::format("it requires the extension {}, which kinelab does not support; export it without",
                      in_quotes(extension)));
  }
}

// Images are decoded later, if a material shows them. One that is in a buffer has not had its range checked.
bool keep_image(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/,
                int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* /*user*/) {
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

tinygltf::FsCallbacks regular_files_only() {
  return {
      [](const std::string& path, void* /*user*/) {
        std::error_code error;
        return std::filesystem::is_regular_file(path, error);
      },
      [](const std::string& path, void* /*user*/) { return path; },
      [](std::vector<unsigned char>* bytes, std::string* /*error*/, const std::string& path, void* /*user*/) {
        const std::string file = read_file(path);
        bytes->assign(file.begin(), file.end());
        return true;
      },
      nullptr, nullptr};
}

template <class T>
double component(const unsigned char* bytes, bool is_normalized) {
  const double value = stored<T>(bytes);
  return is_normalized ? std::max(value / std::numeric_limits<T>::max(), -1.0) : value;
}

auto reader_of(int component_type) -> std::pair<double (*)(const unsigned char*, bool), std::size_t> {
  switch (component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return {component<std::int8_t>, 1};
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return {component<std::uint8_t>, 1};
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return {component<std::int16_t>, 2};
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return {component<std::uint16_t>, 2};
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return {component<std::uint32_t>, 4};
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return {[](const unsigned char* bytes, bool /*is_normalized*/) { return double{stored<float>(bytes)}; },
              4};
    default:
      throw InputError(fmt::format("{} is no componentType", component_type));
  }
}

}  // namespace

Document::Document(std::string_view bytes, const std::filesystem::path& path) {
  try {
    check_json(json_of(bytes));
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw InputError(fmt::format("this is not valid glTF:{}", message.substr(message.find(']') + 1, 200)));
  }
  tinygltf::TinyGLTF loader;
  loader.SetImageLoader(keep_image, nullptr);
  loader.SetFsCallbacks(regular_files_only());
  std::string error;
  const auto size = static_cast<unsigned>(bytes.size());
  try {
    const bool is_loaded =
        bytes.starts_with("glTF")
            ? loader.LoadBinaryFromMemory(&model_, &error, &warning_,
                                          reinterpret_cast<const unsigned char*>(bytes.data()), size,
                                          path.parent_path())
            : loader.LoadASCIIFromString(&model_, &error, &warning_, bytes.data(), size, path.parent_path());
    if (!is_loaded)
      throw InputError(std::string(trimmed(error.substr(0, std::min<std::size_t>(error.find('\n'), 200)))));
  } catch (const std::out_of_range&) {
    throw InputError("a buffer is empty");
  }
  warning_ += error;
}

std::span<const unsigned char> Document::view_bytes(int view) const {
  const tinygltf::BufferView& range = at(model_.bufferViews, view, "bufferView");
  const std::vector<unsigned char>& data = at(model_.buffers, range.buffer, "buffer").data;
  if (range.byteOffset > data.size() || range.byteLength > data.size() - range.byteOffset)
    throw InputError(fmt::format("bufferView {} runs past the end of its buffer", view));
  return std::span(data).subspan(range.byteOffset, range.byteLength);
}

void Document::read_elements(int view, std::size_t offset, int component_type, bool is_normalized,
                             std::size_t components, std::span<double> result) const {
  const std::span<const unsigned char> bytes = view_bytes(view);
  const auto [read, size] = reader_of(component_type);
  const std::size_t stride =
      model_.bufferViews[view].byteStride > 0 ? model_.bufferViews[view].byteStride : size * components;
  const std::size_t count = result.size() / components;
  if (count > 0 &&
      (offset > bytes.size() || (count - 1) * stride + size * components > bytes.size() - offset)) {
    throw InputError(fmt::format("it runs past the end of bufferView {}", view));
  }
  for (std::size_t i = 0; i < result.size(); ++i) {
    result[i] = read(&bytes[offset + i / components * stride + i % components * size], is_normalized);
    if (!(std::abs(result[i]) <= limits::coordinate))
      throw InputError("it holds a number that is not finite, or too large");
  }
}

std::vector<double> Document::numbers(int accessor, int components, std::string_view use) const {
  const tinygltf::Accessor& source = at(model_.accessors, accessor, "accessor");
  try {
    const int found = tinygltf::GetNumComponentsInType(source.type);
    if (found != components) throw InputError(fmt::format("it has {} components, not {}", found, components));
    // One accessor may be used many times over, and one with no bufferView may claim any size.
    numbers_read_ += static_cast<double>(source.count) * components;
    limits::require_within(numbers_read_, limits::file_bytes / 8, "numbers in one character");
    limits::require_memory(16 * numbers_read_, "this character");
    std::vector<double> result(source.count * components);
    if (source.bufferView >= 0)
      read_elements(source.bufferView, source.byteOffset, source.componentType, source.normalized, components,
                    result);
    if (!source.sparse.isSparse) return result;

    const auto& sparse = source.sparse;
    if (sparse.count < 0 || static_cast<std::size_t>(sparse.count) > source.count)
      throw InputError("it has more sparse values than elements");
    std::vector<double> indices(sparse.count);
    std::vector<double> values(indices.size() * components);
    read_elements(sparse.indices.bufferView, sparse.indices.byteOffset, sparse.indices.componentType, false,
                  1, indices);
    read_elements(sparse.values.bufferView, sparse.values.byteOffset, source.componentType, source.normalized,
                  components, values);
    for (std::size_t i = 0; i < indices.size(); ++i) {
      if (indices[i] < 0 || indices[i] >= static_cast<double>(source.count))
        throw InputError(fmt::format("its sparse index {} is out of range", indices[i]));
      std::copy_n(&values[i * components], components,
                  &result[static_cast<std::size_t>(indices[i]) * components]);
    }
    return result;
  } catch (const InputError& error) {
    throw InputError(fmt::format("accessor {} ({}): {}", accessor, use, error.what()));
  }
}

}  // namespace kinelab::sim::gltf
