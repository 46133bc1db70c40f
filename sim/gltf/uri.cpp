#include "sim/gltf/uri.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "sim/core/error.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/text.hpp"

namespace kinelab::sim::gltf {

namespace {

// A % that two hexadecimal digits do not follow stands for itself.
std::string percent_decoded(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = 0;
    const char* const digits = text.data() + i + 1;
    const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    result += is_escape ? static_cast<char>(byte) : text[i];
    if (is_escape) i += 2;
  }
  return result;
}

// RFC 4648. Line breaks are skipped, and the padding is optional.
std::string base64_decoded(std::string_view text) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  text = text.substr(0, text.find_last_not_of("=\r\n") + 1);
  std::string bytes;
  unsigned bits = 0;
  int bit_count = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' || text[i] == '\n') continue;
    const std::size_t digit = digits.find(text[i]);
    if (digit == std::string_view::npos)
      throw InputError(
          fmt::format("its data: URI is damaged; character {} of the data is not base64", i + 1));
    bits = (bits & 0xff) << 6 | static_cast<unsigned>(digit);
    bit_count += 6;
    if (bit_count < 8) continue;
    bit_count -= 8;
    bytes += static_cast<char>(bits >> bit_count);
  }
  return bytes;
}

}  // namespace

std::string read_uri(std::string_view uri, const std::filesystem::path& folder) {
  if (equal_ignoring_case(uri.substr(0, 5), "data:")) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos) throw InputError("its data: URI is damaged; it has no comma");
    const std::string data = percent_decoded(uri.substr(comma + 1));
    return lower_case(uri.substr(0, comma)).ends_with(";base64") ? base64_decoded(data) : data;
  }
  std::string name = percent_decoded(uri);
  constexpr std::size_t longest_name = 1024;
  if (name.size() > longest_name || name.find("://") != std::string::npos ||
      std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) {
    throw InputError(fmt::format("{} is neither a file's name nor a data: URI", in_quotes(uri)));
  }
  std::ranges::replace(name, '\\', '/');  // as exporters on Windows write folders
  return read_file(folder / name);
}

}  // namespace kinelab::sim::gltf
