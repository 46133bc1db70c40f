#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kinelab::app {

// The names that lead to a table or a value, such as {"cloth", "flag", "size"}.
using TomlPath = std::vector<std::string>;

// Where each table and key stands in a TOML 1.0 text, in bytes. A parser's tree does not say how a table was
// written, which an edit must know.
struct TomlLayout {
  // KEY = VALUE
  struct Entry {
    TomlPath path;
    std::size_t begin, value, end;
  };
  // What holds entries: the top of the file, a [header] or [[header]] with its lines, or { an inline table }.
  struct Block {
    enum class Kind { top, header, braces };

    Kind kind;
    TomlPath path;
    std::size_t begin, end;  // of the header, or from brace to brace
    std::vector<Entry> entries;
  };

  // The text must be valid TOML.
  explicit TomlLayout(std::string_view text);

  std::vector<Block> blocks;  // in the order that they begin, without those inside arrays
};

}  // namespace kinelab::app
