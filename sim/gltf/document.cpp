#include "sim/gltf/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "sim/core/limits.hpp"
#include "sim/gltf/elements.hpp"
#include "sim/gltf/meshopt.hpp"
#include "sim/gltf/uri.hpp"

namespace kinelab::sim::gltf {

namespace {

constexpr const char* wrong_version = "only glTF 2.0 is supported; export it again as that";

std::size_t word_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t word = 0;
  std::memcpy(&word, &bytes[offset], sizeof word);
  return word;
}

struct Chunks {
  std::string_view json, binary;
};

// A .glb has a header of three words, and then chunks, each after its length and its type.
Chunks chunks_of(std::string_view bytes) {
  if (!bytes.starts_with("glTF")) return {bytes};
  constexpr std::size_t file_header = 12, chunk_header = 8;
  if (bytes.size() < file_header + chunk_header || word_at(bytes, 8) > bytes.size())
    throw InputError("the file is cut short");
  if (word_at(bytes, 4) != 2) throw InputError(wrong_version);
  bytes.remove_prefix(file_header);
  const auto next = [&bytes](std::string_view type) -> std::string_view {
    if (bytes.size() < chunk_header || bytes.substr(4, type.size()) != type) return {};
    if (word_at(bytes, 0) > bytes.size() - chunk_header)
      throw InputError("a chunk runs past the end of the file");
    const std::string_view chunk = bytes.substr(chunk_header, word_at(bytes, 0));
    bytes.remove_prefix(chunk_header + chunk.size());
    return chunk;
  };
  return {next("JSON"), next("BIN")};
}

std::size_t components_of(const Json& accessor) {
  constexpr std::string_view types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"};
  constexpr std::size_t components[] = {1, 2, 3, 4, 4, 9, 16};
  return components[accessor["type"].choice(types)];
}

ComponentType component_type_of(const Json& owner) {
  return static_cast<ComponentType>(owner["componentType"].count());
}

}  // namespace

Document::Document(std::string_view bytes, std::filesystem::path path) : path_(std::move(path)) {
  const Chunks chunks = chunks_of(bytes);
  root_ = Json::parse(chunks.json);
  binary_chunk_ = chunks.binary;
  if (!root_["asset"]["version"].text().starts_with("2.")) throw InputError(wrong_version);
}

Json Document::follow(const Json& index, std::string_view list) const {
  const Json items = root_[list];
  return items.item(index.index_in(items));
}

std::string Document::uri_bytes(const Json& owner) const {
  const std::string_view uri = owner["uri"].text();
  try {
    return read_uri(uri, path_.parent_path());
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", owner.place(), error.what()));
  }
}

std::string_view Document::range_bytes(const Json& range) {
  const Json buffer = follow(range["buffer"], "buffers");
  const std::size_t index = range["buffer"].count();
  const bool is_chunk = index == 0 && !binary_chunk_.empty() && buffer["uri"].text("").empty();
  if (!is_chunk && !buffers_.contains(index)) {
    std::string read = uri_bytes(buffer);
    reserve_numbers(static_cast<double>(read.size()) / sizeof(double));
    buffers_[index] = std::move(read);
  }
  const std::string_view bytes = is_chunk ? binary_chunk_ : buffers_[index];
  if (const std::size_t promised = buffer["byteLength"].count(); bytes.size() < promised)
    throw buffer.error(fmt::format("is cut short: it has {} of its {} bytes", bytes.size(), promised));
  const std::size_t offset = range["byteOffset"].count(0);
  const std::size_t length = range["byteLength"].count();
  if (offset + length > bytes.size()) throw range.error("runs past the end of its buffer");
  return bytes.substr(offset, length);
}

std::string_view Document::view_bytes(const Json& index) {
  const Json view = follow(index, "bufferViews");
  Json meshopt = view.extension("EXT_meshopt_compression");
  // The later extension has codecs that the library may lack, so plain bytes are preferred to it.
  if (!meshopt && view["buffer"].count() > 0 && !follow(view["buffer"], "buffers")["uri"])
    meshopt = view.extension("KHR_meshopt_compression");
  if (!meshopt) return range_bytes(view);
  if (!decompressed_views_.contains(index.count())) {
    reserve_numbers(meshopt["count"].number() * meshopt["byteStride"].number() / sizeof(double));
    decompressed_views_.emplace(index.count(), decode_meshopt(meshopt, range_bytes(meshopt)));
  }
  return decompressed_views_[index.count()];
}

std::vector<double> Document::read_accessor(const Json& accessor, std::size_t components) {
  const auto read = [&](const Json& source, Layout layout) {
    const std::string_view bytes = view_bytes(source["bufferView"]);
    layout.offset = source["byteOffset"].count(0);
    layout.stride = follow(source["bufferView"], "bufferViews")["byteStride"].count(0);
    try {
      return read_elements(bytes, layout);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", source.place(), error.what()));
    }
  };
  const Layout layout{component_type_of(accessor), components, accessor["count"].count(),
                      accessor["normalized"].flag(false)};
  const auto size = static_cast<double>(layout.count * components);
  limits::require_within(size, limits::file_bytes / 16, "numbers in one accessor");
  reserve_numbers(size);
  std::vector<double> result = accessor["bufferView"].is_index()
                                   ? read(accessor, layout)
                                   : std::vector<double>(layout.count * components);

  const Json sparse = accessor["sparse"];
  const std::size_t changes = sparse ? sparse["count"].count() : 0;
  if (changes == 0) return result;
  if (changes > layout.count) throw accessor.error("has more sparse values than elements");
  const std::vector<double> indices =
      read(sparse["indices"], {component_type_of(sparse["indices"]), 1, changes});
  const std::vector<double> values =
      read(sparse["values"], {layout.type, components, changes, layout.is_normalized});
  for (std::size_t i = 0; i < changes; ++i) {
    if (indices[i] < 0 || indices[i] >= static_cast<double>(layout.count))
      throw sparse.error(fmt::format("has the index {}, which is out of range", indices[i]));
    std::copy_n(&values[i * components], components,
                &result[static_cast<std::size_t>(indices[i]) * components]);
  }
  return result;
}

const std::vector<double>& Document::numbers(const Json& index, std::size_t components) {
  const Json accessor = follow(index, "accessors");
  if (components_of(accessor) != components) {
    throw index.error(fmt::format("needs {} components, and {} has {}", components, accessor.place(),
                                  components_of(accessor)));
  }
  if (!accessors_.contains(index.count()))
    accessors_.emplace(index.count(), read_accessor(accessor, components));
  return accessors_[index.count()];
}

void Document::reserve_numbers(double count) {
  numbers_kept_ += std::abs(count);
  limits::require_within(std::floor(numbers_kept_), limits::file_bytes / 4, "numbers in one character");
  limits::require_memory(sizeof(double) * numbers_kept_, "this character");
}

void Document::warn(std::string_view message) {
  constexpr std::size_t most_warnings = 50;
  std::string line = fmt::format("{}: {}", path_.string(), message);
  if (warnings_.size() < most_warnings && std::ranges::count(warnings_, line) == 0)
    warnings_.push_back(std::move(line));
}

}  // namespace kinelab::sim::gltf
