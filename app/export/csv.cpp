#include "app/export/csv.hpp"

#include <fmt/format.h>

#include <utility>

#include "sim/io/line_reader.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {
bool looks_like_a_formula(std::string_view cell) { return cell.find_first_of("=+-@\t\r") == 0; }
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
  for (const char c : value) text_.append(c == '"' ? 2 : 1, c);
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
      cell = std::string(sim::trimmed(cell));
      if (cell.starts_with('\'') && looks_like_a_formula(cell.substr(1))) cell.erase(0, 1);
    }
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
