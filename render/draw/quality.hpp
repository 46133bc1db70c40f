#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace kinelab::render {

// The lower ones give up smooth edges, occlusion and soft shadows, to keep a software renderer usable.
enum class Quality { low, medium, full };

inline constexpr std::array<std::string_view, 3> quality_names{"low", "medium", "full"};

inline std::string_view name_of(Quality quality) { return quality_names[static_cast<std::size_t>(quality)]; }

inline std::optional<Quality> quality_named(std::string_view name) {
  for (const Quality quality : {Quality::low, Quality::medium, Quality::full}) {
    if (name == name_of(quality)) return quality;
  }
  return {};
}

}  // namespace kinelab::render
