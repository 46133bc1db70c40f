#include "app/scene_file/colors.hpp"

#include <charconv>

#include "sim/core/require.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

constexpr std::pair<const char*, std::uint32_t> named_colors[] = {
    {"red", 0xe0533d},   {"blue", 0x3b7dd8}, {"orange", 0xf29e38}, {"green", 0x3fae7a}, {"violet", 0x8a63d2},
    {"teal", 0x23a3b0},  {"pink", 0xe8739e}, {"yellow", 0xeccb45}, {"brown", 0x9a6b45}, {"cream", 0xf3e9d6},
    {"white", 0xf7f7f7}, {"grey", 0x8e97a5}, {"gray", 0x8e97a5},   {"black", 0x232a35}, {"purple", 0x7b3fa0}};

}  // namespace

std::vector<std::string> color_names() {
  std::vector<std::string> names;
  for (const auto& [name, hex] : named_colors) names.emplace_back(name);
  return names;
}

render::Color parse_color(std::string_view text) {
  text = sim::trimmed(text);
  for (const auto& [name, hex] : named_colors) {
    if (sim::equal_ignoring_case(name, text)) return render::srgb(hex);
  }
  std::uint32_t hex = 0;
  if (text.starts_with('#')) {
    const char* const end = text.data() + text.size();
    sim::require(text.size() == 7 && std::from_chars(text.data() + 1, end, hex, 16).ptr == end,
                 "{} is not of the form #rrggbb", sim::in_quotes(text));
    return render::srgb(hex);
  }
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  const std::vector<std::string_view> channels = sim::split(text, ',');
  if (channels.size() != 3) {
    throw sim::InputError(fmt::format("{} is not #rrggbb, three numbers or a colour's name{}",
                                      sim::in_quotes(text), sim::suggestion(text, color_names())));
  }
  for (const std::string_view channel : channels) {
    const double share = sim::parse_number(channel);
    sim::require(share >= 0 && share <= 1, "red, green and blue must each be from 0 to 1, not {}", share);
    hex = hex << 8 | static_cast<std::uint32_t>(std::lround(255 * share));
  }
  return render::srgb(hex);
}

}  // namespace kinelab::app
