// Keys and their values as text: for a scene file, and for the manual.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/scene_file/kinds.hpp"
#include "app/scene_file/toml_file.hpp"

namespace kinelab::app {

namespace {

std::string bracketed(std::span<const double> numbers) {
  return fmt::format("[{}]", fmt::join(numbers, ", "));
}

std::string manual_default(const FileKey& key) {
  const Value& initial = key.parameter.initial;
  if (!key.default_in_words.empty()) return key.default_in_words;
  if (const auto* number = std::get_if<double>(&initial)) return fmt::format("`{:.6g}`", *number);
  return to_text(initial).empty() ? "" : "`" + toml_text(key, initial) + "`";
}

}  // namespace

std::string toml_text(const FileKey& key, const Value& value) {
  using enum FileKey::Form;
  if (const auto* text = std::get_if<std::string>(&value)) return toml_string(*text);
  const auto* list = std::get_if<std::vector<double>>(&value);
  if (list == nullptr || (key.form == one_or_list && list->size() == 1)) return to_text(value);
  if ((key.form != rows && key.form != poses) || list->size() % key.row != 0) return bracketed(*list);
  std::vector<std::string> items;
  for (std::span<const double> rest = *list; !rest.empty(); rest = rest.subspan(key.row)) {
    items.push_back(key.form == rows
                        ? bracketed(rest.first(key.row))
                        : fmt::format("{{time = {}, position = {}, rotation = {}}}", rest[0],
                                      bracketed(rest.subspan(1, 3)), bracketed(rest.subspan(4, 3))));
  }
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string kinds_markdown() {
  std::string text;
  for (const ThingKind& kind : thing_kinds()) {
    text +=
        fmt::format("\n### `[{}{}]`\n\n{}.\n\n", kind.name, kind.is_single() ? "" : ".NAME", kind.summary);
    text += "| Key | Default | Unit | Changes | Meaning |\n| --- | --- | --- | --- | --- |\n";
    for (const FileKey& key : kind.keys) {
      const Parameter& p = key.parameter;
      const std::string choices =
          p.kind == Parameter::Kind::choice ? fmt::format(". One of `{}`", fmt::join(p.choices, "`, `")) : "";
      text += fmt::format("| `{}` | {} | {} | {} | {}{} |\n", p.name, manual_default(key), p.unit,
                          p.needs_restart ? "on restart" : "live", p.help, choices);
    }
  }
  return text;
}

}  // namespace kinelab::app
