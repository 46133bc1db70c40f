#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kinelab::app {

// Builds CSV text (RFC 4180) a cell at a time.
class CsvText {
 public:
  // Written so that it reads back exactly.
  CsvText& number(double value);
  // As UTF-8, and quoted if need be. Text that a spreadsheet would run as a formula gets an apostrophe in
  // front.
  CsvText& text(std::string_view value);
  void end_row();

  // The rows so far, which are then forgotten.
  std::string take();

 private:
  void start_cell();

  std::string text_;
  bool row_is_empty_ = true;
};

struct CsvTable {
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;  // each as long as the header
};

// Cells are trimmed, and empty rows skipped. Throws sim::InputError with the file and line.
CsvTable parse_csv(std::string_view text, const std::string& file_name);

}  // namespace kinelab::app
