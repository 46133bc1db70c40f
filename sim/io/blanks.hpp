#pragma once

#include <string_view>

// The characters that an editor shows as a gap or as nothing. They come with text pasted from a web page or a
// word processor. Each function gives the length in bytes of the one at `at`, or 0 if there is none.
namespace kinelab::sim {

// A space, a tab, a line's end, a no-break space, or another of Unicode's spaces.
std::size_t space_at(std::string_view text, std::size_t at);

// A character with no width: a zero-width space, a soft hyphen, a direction mark or a byte-order mark.
std::size_t invisible_at(std::string_view text, std::size_t at);

}  // namespace kinelab::sim
