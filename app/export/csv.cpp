#include "app/export/csv.hpp"

#include <fmt/core.h>

#include <utility>

namespace kinelab::app {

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
  if (value.find_first_of("=+-@\t\r") == 0) text_ += '\'';
  for (const char c : value) text_.append(c == '"' ? 2 : 1, c);
  if (needs_quotes) text_ += '"';
  return *this;
}

void CsvText::end_row() {
  text_ += '\n';
  row_is_empty_ = true;
}

std::string CsvText::take() { return std::exchange(text_, {}); }

}  // namespace kinelab::app
