#pragma once

#include <string_view>

namespace kinelab::render {

// A file of shaders/, or the font, by its name. Defined by cmake/Embed.cmake.
std::string_view embedded_file(std::string_view name);

inline std::string_view embedded_font() { return embedded_file("Inter-Medium.otf"); }

}  // namespace kinelab::render
