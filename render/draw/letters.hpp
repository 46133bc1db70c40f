#pragma once

#include <string_view>

namespace kinelab::render {

// Takes the first letter off UTF-8 text that is not empty. A byte that starts no letter gives U+FFFD.
char32_t take_letter(std::string_view& text);

}  // namespace kinelab::render
