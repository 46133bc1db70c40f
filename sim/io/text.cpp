#include "sim/io/text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "sim/core/error.hpp"
#include "sim/io/blanks.hpp"

namespace kinelab::sim {

namespace {

constexpr std::size_t longest_quote = 80;

char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// Levenshtein's distance, one row at a time.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (lower_letter(letter) == lower_letter(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  std::transform(result.begin(), result.end(), result.begin(), lower_letter);
  return result;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return lower_letter(x) == lower_letter(y); });
}

std::string_view trimmed(std::string_view text) {
  std::size_t first = text.size(), end = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (const std::size_t blank = space_at(text, at) + invisible_at(text, at)) {
      at += blank;
    } else {
      first = std::min(first, at);
      end = ++at;
    }
  }
  return end == 0 ? std::string_view() : text.substr(first, end - first);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  if (trimmed(text).empty()) return pieces;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    pieces.push_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return pieces;
}

std::string in_quotes(std::string_view text) {
  std::size_t shown = std::min(text.size(), longest_quote);
  while (shown < text.size() && shown < longest_quote + 3 && (text[shown] & 0xC0) == 0x80)
    ++shown;  // to the end of a character
  std::string result = "'";
  for (std::size_t at = 0; at < shown; ++at) {
    const auto code = static_cast<unsigned char>(text[at]);
    if (const std::size_t length = invisible_at(text, at)) {
      result += "<invisible character>";
      at += length - 1;
    } else {
      result += code < 0x20 || code == 0x7f ? fmt::format("\\x{:02x}", code) : std::string(1, text[at]);
    }
  }
  return result + (shown < text.size() ? "...'" : "'");
}

double parse_number(std::string_view text) {
  std::string_view digits = text;
  if (digits.starts_with('+') && !digits.starts_with("+-")) digits.remove_prefix(1);
  double value = 0;
  auto [end, error] = fast_float::from_chars(digits.data(), digits.data() + digits.size(), value);
  // Early versions round what is out of range to 0 or infinity, and do not say so.
  if (value == 0 || std::isinf(value)) {
    const std::string_view read(digits.data(), end);
    if (read.find_first_of("123456789") < read.find_first_of("eE")) error = std::errc::result_out_of_range;
  }
  const bool whole_text = end == digits.data() + digits.size();
  if (error == std::errc{} && whole_text && std::isfinite(value)) return value;

  std::string_view cause = "is not a number";
  if (error == std::errc::result_out_of_range) {
    cause = "is out of the range of numbers";
  } else if (text.find(',') != std::string_view::npos) {
    cause = "is not a number: it has a comma, and decimals are written with a point";
  } else if (std::any_of(text.begin(), text.end(), [](char c) { return (c & 0x80) != 0; })) {
    cause = "is not a number: it has a character outside ASCII, such as a typographic minus or space";
  } else if (error == std::errc{} && !whole_text && (*end == '-' || *end == '+' || *end == '.')) {
    cause = "is not a number: it may be two with no space between them";
  }
  throw InputError(fmt::format("{} {}", in_quotes(text), cause));
}

std::int64_t parse_integer(std::string_view text) {
  const double value = parse_number(text);
  if (value != std::floor(value)) throw InputError(in_quotes(text) + " is not a whole number");
  if (std::abs(value) > 0x1p53) throw InputError(in_quotes(text) + " is too large");
  return static_cast<std::int64_t>(value);
}

std::string suggestion(std::string_view name, std::span<const std::string> known) {
  name = name.substr(0, longest_quote);
  const auto nearest = std::min_element(known.begin(), known.end(), [&](const auto& a, const auto& b) {
    return edit_distance(name, a) < edit_distance(name, b);
  });
  return nearest == known.end() ? "" : fmt::format("; did you mean {}?", in_quotes(*nearest));
}

}  // namespace kinelab::sim
