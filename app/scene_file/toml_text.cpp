#include "app/scene_file/toml_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "app/scene_file/toml_file.hpp"

namespace kinelab::app {

namespace {

using LayoutEntry = TomlLayout::Entry;

std::string valid_toml(std::string text) {
  try {
    std::ignore = toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw sim::InputError(fmt::format("line {}: {}", error.source().begin.line, error.description()));
  }
  return text;
}

bool is_under(const TomlPath& path, const TomlPath& table) {
  return path.size() >= table.size() && std::equal(table.begin(), table.end(), path.begin());
}

TomlPath table_around(const TomlPath& path) { return {path.begin(), path.end() - 1}; }

std::string dotted_key(std::span<const std::string> parts) {
  std::string key;
  for (const std::string& part : parts) {
    const bool is_bare = !part.empty() && std::ranges::all_of(part, [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '_' || c == '-';
    });
    key += (key.empty() ? "" : ".") + (is_bare ? part : toml_string(part));
  }
  return key;
}

// The first line starts after any byte-order mark.
std::size_t start_of_line(std::string_view text, std::size_t at) {
  const std::size_t last_break = text.substr(0, at).rfind('\n');
  if (last_break != std::string::npos) return last_break + 1;
  return text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
}

// Before its line break.
std::size_t end_of_line(std::string_view text, std::size_t at) {
  return std::min(text.find_first_of("\r\n", at), text.size());
}

std::size_t start_of_next_line(std::string_view text, std::size_t at) {
  return std::min(text.find('\n', at), text.size() - 1) + 1;
}

// The first character of a line that is no blank; '\n' if there is none.
char first_mark(std::string_view text, std::size_t line) {
  const std::size_t at = text.find_first_not_of(" \t\r", line);
  return at == std::string::npos ? '\n' : text[at];
}

}  // namespace

TomlText::TomlText(std::string text) : text_(valid_toml(std::move(text))), layout_(text_) {}

void TomlText::splice(std::size_t begin, std::size_t end, std::string_view replacement) {
  *this = TomlText(std::string(text_).replace(begin, end - begin, replacement));
}

std::string_view TomlText::line_break() const {
  return text_.substr(0, text_.find('\n')).ends_with('\r') ? "\r\n" : "\n";
}

bool TomlText::has(const TomlPath& path) const {
  const auto is_part = [&](const auto& part) { return is_under(part.path, path); };
  return std::ranges::any_of(layout_.blocks, [&](const Block& block) {
    return is_part(block) || std::ranges::any_of(block.entries, is_part);
  });
}

bool TomlText::has_inside(const TomlPath& path) const {
  const auto is_inside = [&](const auto& part) { return part.path != path && is_under(part.path, path); };
  return std::ranges::any_of(layout_.blocks, [&](const Block& block) {
    return is_inside(block) || std::ranges::any_of(block.entries, is_inside);
  });
}

const TomlText::Block& TomlText::innermost_block(const TomlPath& path) const {
  const Block* innermost = layout_.blocks.data();
  for (const Block& block : layout_.blocks) {
    if (is_under(path, block.path) && block.path.size() > innermost->path.size()) innermost = &block;
  }
  return *innermost;
}

std::optional<std::string> TomlText::value(const TomlPath& path) const {
  const auto& entries = innermost_block(table_around(path)).entries;
  const auto entry = std::ranges::find(entries, path, &LayoutEntry::path);
  if (entry == entries.end()) return {};
  return text_.substr(entry->value, entry->end - entry->value);
}

void TomlText::set(const TomlPath& path, std::string_view value) {
  const TomlPath table = table_around(path);
  const auto& entries = innermost_block(table).entries;
  if (const auto entry = std::ranges::find(entries, path, &LayoutEntry::path); entry != entries.end())
    return splice(entry->value, entry->end, value);
  TomlText edited = *this;
  edited.remove(path);  // it may be written as [[headers]]
  const Block& block = edited.innermost_block(table);
  const bool is_dotted = std::ranges::any_of(
      block.entries, [&](const LayoutEntry& entry) { return is_under(entry.path, table); });
  if (block.path != table && !is_dotted && block.kind != Block::Kind::braces) edited.append_header(table);
  edited.insert(edited.innermost_block(table), path, value);
  *this = std::move(edited);
}

void TomlText::add_table(const TomlPath& path) {
  if (has(path)) return;
  const Block& block = innermost_block(path);
  block.kind == Block::Kind::braces ? insert(block, path, "{}") : append_header(path);
}

void TomlText::insert(const Block& block, const TomlPath& path, std::string_view value) {
  const std::string entry =
      fmt::format("{} = {}", dotted_key(std::span(path).subspan(block.path.size())), value);
  if (block.kind == Block::Kind::braces) {
    if (block.entries.empty()) return splice(block.begin, block.end, "{ " + entry + " }");
    return splice(block.entries.back().end, block.entries.back().end, ", " + entry);
  }
  if (block.kind == Block::Kind::top && block.entries.empty())
    return splice(block.begin, block.begin, entry + std::string(line_break()));
  std::size_t begin = block.begin, end = block.end;  // of what it is to follow
  for (const LayoutEntry& earlier : block.entries) {
    if (is_under(earlier.path, table_around(path)))
      std::tie(begin, end) = std::pair(earlier.begin, earlier.end);
  }
  const std::size_t line = start_of_line(text_, begin);
  end = end_of_line(text_, end);
  splice(end, end, fmt::format("{}{}{}", line_break(), text_.substr(line, begin - line), entry));
}

void TomlText::append_header(const TomlPath& path) {
  std::string gap;
  if (text_.size() > start_of_line(text_, 0)) {
    if (!text_.ends_with('\n')) gap += line_break();
    if (first_mark(text_, start_of_line(text_, text_.size() - 1)) != '\n') gap += line_break();
  }
  splice(text_.size(), text_.size(), fmt::format("{}[{}]{}", gap, dotted_key(path), line_break()));
}

void TomlText::remove(const TomlPath& path) {
  TomlText edited = *this;
  const bool had_table = has(table_around(path));
  while (edited.remove_one_part(path)) {
  }
  // A table that is written only as dotted keys would vanish with the last of them. A thing must not.
  if (had_table && path.size() > 2) edited.add_table(table_around(path));
  *this = std::move(edited);
}

// The last goes first, since a later [[header]] may depend on an earlier one.
bool TomlText::remove_one_part(const TomlPath& path) {
  for (auto block = layout_.blocks.rbegin(); block != layout_.blocks.rend(); ++block) {
    const auto& entries = block->entries;
    if (is_under(block->path, path)) {
      if (block->kind != Block::Kind::header) continue;  // braces go with their key
      remove_lines(block->begin, entries.empty() ? block->end : entries.back().end, true);
      return true;
    }
    const auto entry =
        std::ranges::find_if(entries, [&](const LayoutEntry& each) { return is_under(each.path, path); });
    if (entry == entries.end()) continue;
    if (block->kind != Block::Kind::braces) {
      remove_lines(entry->begin, entry->end, false);
    } else if (entry + 1 != entries.end()) {
      splice(entry->begin, entry[1].begin, "");
    } else {
      splice(entry == entries.begin() ? block->begin + 1 : entry[-1].end, entry->end, "");
    }
    return true;
  }
  return false;
}

void TomlText::remove_lines(std::size_t begin, std::size_t end, bool with_heading) {
  const std::size_t top = start_of_line(text_, 0);
  const auto line_above = [&](std::size_t line) { return start_of_line(text_, line - 1); };
  begin = start_of_line(text_, begin);
  end = start_of_next_line(text_, end);
  if (with_heading) {
    // Comments are the table's own only if a blank line parts them from all that is above.
    std::size_t heading = begin;
    while (heading > top && first_mark(text_, line_above(heading)) == '#') heading = line_above(heading);
    const bool is_paragraph = heading > top && first_mark(text_, line_above(heading)) == '\n';
    // A line of a multi-line string may look like a comment.
    const bool is_in_value = std::ranges::any_of(layout_.blocks, [&](const Block& block) {
      return std::ranges::any_of(block.entries, [&](const LayoutEntry& entry) {
        return entry.begin < begin && entry.end > heading;
      });
    });
    if (is_paragraph && !is_in_value) begin = first_mark(text_, end) == '\n' ? line_above(heading) : heading;
  }
  splice(begin, end, "");
}

}  // namespace kinelab::app
