#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kinelab::sim {

std::string lower_case(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);
// Without the blanks at its ends, which include no-break spaces and characters with no width.
std::string_view trimmed(std::string_view text);

// The trimmed pieces between separators. Blank text has none.
std::vector<std::string_view> split(std::string_view text, char separator);

// The text in quotes for a message, shortened and with control characters made visible.
std::string in_quotes(std::string_view text);

// Reads a finite number such as `.5`, `+2` or `1e-3`, in any locale. Throws InputError with the cause.
double parse_number(std::string_view text);
// The same for a whole number, which may be written as `3.0` or `1e3`.
std::int64_t parse_integer(std::string_view text);

// "; did you mean 'x'?" for the known name that is nearest by edit distance, or "" if there are none.
std::string suggestion(std::string_view name, std::span<const std::string> known);

}  // namespace kinelab::sim
