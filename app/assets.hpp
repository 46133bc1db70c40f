#pragma once

#include <string_view>

namespace kinelab::app {

// A file under assets/, by its name without the folder. Defined by cmake/Embed.cmake.
std::string_view embedded_asset(std::string_view name);

}  // namespace kinelab::app
