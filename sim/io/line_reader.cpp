#include "sim/io/line_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"
#include "sim/io/blanks.hpp"
#include "sim/io/text.hpp"

namespace kinelab::sim {

LineReader::LineReader(std::string_view text, std::string file_name, char comment)
    : rest_(text), file_name_(std::move(file_name)), comment_(comment) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (rest_.starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
}

bool LineReader::next_line() {
  words_.clear();
  if (rest_.empty()) return false;
  ++line_number_;
  const auto ending = std::find_if(rest_.begin(), rest_.end(), [](char c) { return c == '\n' || c == '\r'; });
  line_ = rest_.substr(0, ending - rest_.begin());
  rest_.remove_prefix(line_.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
  if (line_.find('\0') != std::string_view::npos) fail("this is not UTF-8 text; save it as UTF-8");

  const std::string_view content = line_.substr(0, line_.find(comment_));
  for (std::size_t start = 0, at = 0; start < content.size();) {
    const std::size_t gap = at < content.size() ? space_at(content, at) : 1;
    if (gap == 0) {
      ++at;
      continue;
    }
    const std::string_view word = trimmed(content.substr(start, at - start));
    if (!word.empty()) words_.push_back(word);
    start = at += gap;
  }
  return true;
}

bool LineReader::next_words() {
  while (next_line()) {
    if (!words_.empty()) return true;
  }
  return false;
}

double LineReader::number(std::string_view word) const {
  try {
    return parse_number(word);
  } catch (const InputError& error) {
    fail(error.what());
  }
}

std::int64_t LineReader::integer(std::string_view word) const {
  try {
    return parse_integer(word);
  } catch (const InputError& error) {
    fail(error.what());
  }
}

double LineReader::coordinate(std::string_view word) const {
  const double value = number(word);
  if (std::abs(value) > limits::coordinate) fail(fmt::format("{} is too large", value));
  return value;
}

void LineReader::refuse_no_break_space(std::string_view text) const {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (space_at(text, at) > 1) fail("this line has a no-break space or the like; use a plain one");
    if (invisible_at(text, at) > 0)
      fail(in_quotes(text) + " has a character that editors do not show; retype it");
  }
}

std::string LineReader::located(std::string_view message) const {
  return fmt::format("{}:{}: {}", file_name_, std::max(line_number_, 1), message);
}

void LineReader::fail(std::string_view cause) const { throw InputError(located(cause)); }

}  // namespace kinelab::sim
