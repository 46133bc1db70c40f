#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kinelab::sim {

// Walks a text file a line at a time, for every reader of a line-based format. LF, CRLF and CR all end
// a line, a UTF-8 byte-order mark is skipped, and errors are "file:line: cause".
class LineReader {
 public:
  // `text` must outlive the reader. Words from `comment` to the end of the line are dropped; '\0' for none.
  LineReader(std::string_view text, std::string file_name, char comment = '#');

  // Moves to the next line, which may be blank. False at the end of the text.
  bool next_line();
  // Moves to the next line that has a word.
  bool next_words();

  // The line as written, without its ending.
  std::string_view line() const { return line_; }
  // The line's words, split at tabs and at spaces of any kind, no-break ones too.
  std::span<const std::string_view> words() const { return words_; }
  int line_number() const { return line_number_; }
  const std::string& file_name() const { return file_name_; }

  // A word of this line as a number.
  double number(std::string_view word) const;
  std::int64_t integer(std::string_view word) const;
  // A number within limits::coordinate.
  double coordinate(std::string_view word) const;
  // Fails if the text has one, or a character with no width. They come with pasted text, and do not show.
  void refuse_no_break_space(std::string_view text) const;

  // "file:line: message", for this line.
  std::string located(std::string_view message) const;
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::string_view rest_;
  std::string file_name_;
  char comment_;
  std::string_view line_;
  std::vector<std::string_view> words_;
  int line_number_ = 0;
};

}  // namespace kinelab::sim
