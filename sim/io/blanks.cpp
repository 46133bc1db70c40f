#include "sim/io/blanks.hpp"

#include <span>

namespace kinelab::sim {

namespace {

constexpr std::string_view wide_spaces[] = {"\u00A0", "\u1680", "\u2000", "\u2001", "\u2002", "\u2003",
                                            "\u2004", "\u2005", "\u2006", "\u2007", "\u2008", "\u2009",
                                            "\u200A", "\u2028", "\u2029", "\u202F", "\u205F", "\u3000"};
constexpr std::string_view invisibles[] = {"\u00AD", "\u200B", "\u200C", "\u200D",
                                           "\u200E", "\u200F", "\u2060", "\uFEFF"};

bool is_ascii(char c) { return (c & 0x80) == 0; }

std::size_t length_of_first(std::string_view text, std::span<const std::string_view> characters) {
  for (const std::string_view character : characters) {
    if (text.starts_with(character)) return character.size();
  }
  return 0;
}

}  // namespace

std::size_t space_at(std::string_view text, std::size_t at) {
  const char c = text[at];
  if (is_ascii(c)) return c == ' ' || (c >= '\t' && c <= '\r') ? 1 : 0;
  if (c != '\xA0') return length_of_first(text.substr(at), wide_spaces);
  // This is Latin-1's no-break space, unless it goes on with a character of UTF-8.
  for (std::size_t back = 1; back <= 3 && back <= at && !is_ascii(text[at - back]); ++back) {
    if (text[at - back] != '\xA0') return 0;
  }
  return 1;
}

std::size_t invisible_at(std::string_view text, std::size_t at) {
  return is_ascii(text[at]) ? 0 : length_of_first(text.substr(at), invisibles);
}

}  // namespace kinelab::sim
