#pragma once

#include <fmt/core.h>
#include <toml++/toml.h>

#include <cmath>
#include <filesystem>

#include "sim/core/error.hpp"
#include "sim/io/input_file.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

// Throws sim::InputError with the file's name and the line.
toml::table parse_toml(std::string_view text, const std::string& file_name);

// The text in double quotes, on one line.
std::string toml_string(const std::string& text);

// A stored TOML file that has a `version`. Whatever is wrong with it is a sim::InputError with the line.
class TomlFile {
 public:
  // `kind` names such files in messages.
  TomlFile(const std::filesystem::path& path, std::string_view kind, int newest_version)
      : TomlFile(path.string(), sim::read_file(path)) {
    check_version(kind, newest_version);
  }
  TomlFile(std::string name, std::string_view text)
      : name_(std::move(name)), root_(parse_toml(text, name_)) {}

  void check_version(std::string_view kind, int newest_version) const {
    if (!root_.contains("version"))
      fail(root_, fmt::format("this is no kinelab {}: it has no `version`", kind));
    const toml::node& node = *root_.get("version");
    const std::int64_t version = as<std::int64_t>(node, "a whole number").get();
    if (version < 1) fail(node, "the version must be at least 1");
    if (version > newest_version) {
      fail(
          node,
          fmt::format(
              "this {} is of version {}, from a later kinelab; this one reads up to version {}, so update it",
              kind, version, newest_version));
    }
  }

  const toml::table& root() const { return root_; }

  static int line_of(const toml::node& node) {
    return std::max(static_cast<int>(node.source().begin.line), 1);
  }
  std::string located(const toml::node& node, std::string_view message) const {
    return fmt::format("{}:{}: {}", name_, line_of(node), message);
  }
  [[noreturn]] void fail(const toml::node& node, std::string_view cause) const {
    throw sim::InputError(located(node, cause));
  }

  // Gives the node's line to an InputError that check() throws.
  template <class Check>
  void at(const toml::node& node, const Check& check) const {
    try {
      check();
    } catch (const sim::InputError& error) {
      fail(node, error.what());
    }
  }

  template <class T>
  auto as(const toml::node& node, std::string_view expected) const -> decltype(*node.as<T>()) {
    if (!node.is<T>()) fail(node, fmt::format("this must be {}", expected));
    return *node.as<T>();
  }

  double number(const toml::node& node) const {
    const double value = node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                           : as<double>(node, "a number").get();
    if (!(std::abs(value) < 1e30)) fail(node, "this number is not finite, or too large");
    return value;
  }

  const toml::node& required(const toml::table& table, std::string_view key) const {
    if (!table.contains(key)) fail(table, fmt::format("`{}` is missing", key));
    return *table.get(key);
  }

  // A misspelt key would otherwise be skipped in silence.
  void allow_only(const toml::table& table, const std::vector<std::string>& keys) const {
    for (const auto& [key, node] : table) {
      if (std::find(keys.begin(), keys.end(), key.str()) != keys.end()) continue;
      fail(node, fmt::format("the key {} is unknown{}", sim::in_quotes(key.str()),
                             sim::suggestion(key.str(), keys)));
    }
  }

 private:
  std::string name_;
  toml::table root_;
};

}  // namespace kinelab::app
