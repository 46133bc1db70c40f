#include "app/export/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/io/line_reader.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

bool looks_like_a_formula(std::string_view cell) { return cell.find_first_of("=+-@\t\r") == 0; }

// The length of the well-formed UTF-8 sequence that the text starts with (RFC 3629), or 0.
std::size_t utf8_length(std::string_view text) {
  const auto byte = [&](std::size_t i) -> int {
    return i < text.size() ? static_cast<unsigned char>(text[i]) : 0;
  };
  const int lead = byte(0);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  // These bounds keep out overlong forms, surrogates and whatever is past U+10FFFF.
  if (byte(1) < (lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80)) return 0;
  if (byte(1) > (lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF)) return 0;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  for (std::size_t i = 2; i < length; ++i) {
    if ((byte(i) & 0xC0) != 0x80) return 0;
  }
  return length;
}

// A byte that is no part of UTF-8 is taken as Latin-1, in which older programs write names.
std::string as_utf8(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    const auto code = static_cast<unsigned char>(text[0]);
    result += length > 0 ? std::string(text.substr(0, length))
                         : std::string{static_cast<char>(0xC0 | code >> 6), static_cast<char>(code & 0xBF)};
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

}  // namespace

void CsvText::start_cell() {
  if (!std::exchange(row_is_empty_, false)) text_ += ',';
}

CsvText& CsvText::number(double value) {
  start_cell();
  fmt::format_to(std::back_inserter(text_), "{}", value);
  return *this;
}

CsvText& CsvText::text(std::string_view value) {
  start_cell();
  const bool needs_quotes = value.find_first_of(",\"\r\n") != std::string_view::npos;
  if (needs_quotes) text_ += '"';
  if (looks_like_a_formula(value)) text_ += '\'';
  for (const char c : as_utf8(value)) text_.append(c == '"' ? 2 : 1, c);
  if (needs_quotes) text_ += '"';
  return *this;
}

void CsvText::end_row() {
  text_ += '\n';
  row_is_empty_ = true;
}

std::string CsvText::take() { return std::exchange(text_, {}); }

CsvTable parse_csv(std::string_view text, const std::string& file_name) {
  CsvTable table;
  sim::LineReader reader(text, file_name, '\0');
  while (reader.next_words()) {
    std::vector<std::string> row(1);
    for (bool is_quoted = false;;) {
      char previous = 0;
      for (const char c : reader.line()) {
        if (c == '"') is_quoted = !is_quoted;
        if (c == ',' && !is_quoted) {
          row.emplace_back();
        } else if (c != '"' || (is_quoted && previous == '"')) {
          row.back() += c;
        }
        previous = c;
      }
      if (!is_quoted) break;
      if (!reader.next_line()) reader.fail("a quoted cell has no closing quote");
      row.back() += '\n';
    }
    for (std::string& cell : row) {
      cell = as_utf8(sim::trimmed(cell));
      if (cell.starts_with('\'') && looks_like_a_formula(cell.substr(1))) cell.erase(0, 1);
    }
    if (std::ranges::all_of(row, &std::string::empty)) continue;  // a spreadsheet's empty row
    if (table.header.empty()) {
      if (row.size() == 1 && row[0].find_first_of(";\t") != std::string::npos) {
        reader.fail("the cells are split by semicolons or tabs; save the file with commas");
      }
      table.header = std::move(row);
    } else if (row.size() == table.header.size()) {
      table.rows.push_back(std::move(row));
    } else {
      reader.fail(
          fmt::format("this row has {} cells, and the header has {}", row.size(), table.header.size()));
    }
  }
  if (table.header.empty()) reader.fail("the file is empty");
  return table;
}

}  // namespace kinelab::app
