#include "app/scene_file/toml_layout.hpp"

#include <toml++/toml.h>

#include <algorithm>

namespace kinelab::app {

namespace {

class LayoutScanner {
 public:
  using Block = TomlLayout::Block;

  LayoutScanner(std::string_view text, std::vector<Block>& blocks) : text_(text), blocks_(blocks) {}

  void scan() {
    take("\xEF\xBB\xBF");
    blocks_.push_back({Block::Kind::top, {}, at_, at_, {}});
    std::size_t block = 0;
    for (skip_gaps(); at_ < text_.size(); skip_gaps()) {
      const std::size_t begin = at_;
      if (!take("[")) {
        entry(block);
        continue;
      }
      const bool is_array = take("[");
      TomlPath path = key({});
      take(is_array ? "]]" : "]");
      block = blocks_.size();
      blocks_.push_back({Block::Kind::header, std::move(path), begin, at_, {}});
    }
  }

 private:
  bool sees(std::string_view start) const { return text_.substr(at_).starts_with(start); }
  bool take(std::string_view start) {
    const bool is_there = sees(start);
    if (is_there) at_ += start.size();
    return is_there;
  }
  void skip_over(std::string_view set) { at_ = std::min(text_.find_first_not_of(set, at_), text_.size()); }
  void skip_to(std::string_view set) { at_ = std::min(text_.find_first_of(set, at_), text_.size()); }

  // Blanks, line ends and comments.
  void skip_gaps() {
    for (skip_over(" \t\r\n"); sees("#"); skip_over(" \t\r\n")) skip_to("\n");
  }

  bool skip_string() {
    if (!sees("\"") && !sees("'")) return false;
    const char quote = text_[at_];
    const std::string mark(sees(std::string(3, quote)) ? 3 : 1, quote);
    for (take(mark); !take(mark);) at_ += quote == '"' && sees("\\") ? 2 : 1;
    if (mark.size() == 3) skip_over({&quote, 1});  // one or two quotes may stand just before the last three
    return true;
  }

  // Adds the parts of a dotted key.
  TomlPath key(TomlPath path) {
    do {
      skip_over(" \t");
      const std::size_t begin = at_;
      const bool is_quoted = skip_string();
      if (!is_quoted) skip_to(" \t.=]");
      const std::string part(text_.substr(begin, at_ - begin));
      path.push_back(is_quoted ? toml::parse("key = " + part)["key"].value_or(std::string()) : part);
      skip_over(" \t");
    } while (take("."));
    return path;
  }

  void entry(std::size_t block) {
    const std::size_t begin = at_;
    TomlPath path = key(blocks_[block].path);
    skip_over("= \t");
    const std::size_t start = at_;
    value(path);
    blocks_[block].entries.push_back({std::move(path), begin, start, at_});
  }

  void value(const TomlPath& path) {
    const std::size_t block = blocks_.size();
    if (take("{")) {
      blocks_.push_back({Block::Kind::braces, path, at_ - 1, at_, {}});
      for (skip_over(" \t"); !take("}"); skip_over(", \t")) entry(block);
      blocks_[block].end = at_;
    } else if (take("[")) {
      for (skip_gaps(); !take("]"); skip_gaps()) {
        if (!take(",")) value(path);
      }
      blocks_.resize(block);
    } else if (!skip_string()) {
      skip_to(",]}#\r\n");  // not to a blank, since a date may have one inside it
      at_ = text_.find_last_not_of(" \t", at_ - 1) + 1;
    }
  }

  std::string_view text_;
  std::vector<Block>& blocks_;
  std::size_t at_ = 0;
};

}  // namespace

TomlLayout::TomlLayout(std::string_view text) { LayoutScanner(text, blocks).scan(); }

}  // namespace kinelab::app
