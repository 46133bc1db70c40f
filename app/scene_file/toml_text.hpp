#pragma once

#include <optional>

#include "app/scene_file/toml_layout.hpp"

namespace kinelab::app {

// The text of a TOML file, edited as its author would: all else stays, byte for byte, and new lines take the
// file's own line ends and indentation. Whatever throws sim::InputError leaves the text as it was.
class TomlText {
 public:
  // Throws sim::InputError unless the text is TOML.
  explicit TomlText(std::string text);

  const std::string& text() const { return text_; }
  // Whether there is such a key or table.
  bool has(const TomlPath& path) const;
  // Whether that table has any key or table in it.
  bool has_inside(const TomlPath& path) const;
  // A key's value, as it is written.
  std::optional<std::string> value(const TomlPath& path) const;

  // Replaces the value, or adds the key after the last of its table, and the table if need be.
  void set(const TomlPath& path, std::string_view value);
  // Adds an empty table at the end, unless it is there already.
  void add_table(const TomlPath& path);
  // Takes out a key, or a table with the comments in it and the paragraph of comments that heads it.
  void remove(const TomlPath& path);

 private:
  using Block = TomlLayout::Block;

  const Block& innermost_block(const TomlPath& path) const;
  void splice(std::size_t begin, std::size_t end, std::string_view replacement);
  void insert(const Block& block, const TomlPath& path, std::string_view value);
  void append_header(const TomlPath& path);
  bool remove_one_part(const TomlPath& path);
  void remove_lines(std::size_t begin, std::size_t end, bool with_heading);
  std::string_view line_break() const;

  std::string text_;
  TomlLayout layout_;
};

}  // namespace kinelab::app
