#include "render/draw/letters.hpp"

#include <locale>

namespace kinelab::render {

char32_t take_letter(std::string_view& text) {
  static const auto& utf8 =
      std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const auto* const bytes = reinterpret_cast<const char8_t*>(text.data());
  const char8_t* rest = bytes;
  char32_t letter = 0, *end = &letter;
  std::mbstate_t state{};
  utf8.in(state, bytes, bytes + text.size(), rest, &letter, &letter + 1, end);
  const bool is_letter = end != &letter;
  text.remove_prefix(is_letter ? rest - bytes : 1);
  return is_letter ? letter : U'\uFFFD';
}

}  // namespace kinelab::render
