#include "app/scene_file/toml_file.hpp"

#include <sstream>

#include "sim/core/limits.hpp"

namespace kinelab::app {

namespace {

// toml++ limits the nesting of brackets, but recurses once for each part of a key such as a.b.c.
void require_shallow_keys(std::string_view text, const std::string& file_name) {
  std::int64_t line = 1, dots = 0;
  for (const char c : text) {
    line += c == '\n' ? 1 : 0;
    dots = c == '.' ? dots + 1 : c == '\n' || c == ',' || c == '=' || c == '\\' ? 0 : dots;
    if (dots > sim::limits::nesting_depth) {
      throw sim::InputError(
          fmt::format("{}:{}: a key has over {} parts", file_name, line, sim::limits::nesting_depth));
    }
  }
}

}  // namespace

std::string toml_string(const std::string& text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return stream.str();
}

toml::table parse_toml(std::string_view text, const std::string& file_name) {
  require_shallow_keys(text, file_name);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw sim::InputError(
        fmt::format("{}:{}: {}", file_name, error.source().begin.line, error.description()));
  }
}

}  // namespace kinelab::app
