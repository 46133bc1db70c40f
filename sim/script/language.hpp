#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace kinelab::sim {

// The three animation script languages of the University of Virginia's CS 4810 graphics course.
enum class ScriptKind { bones, fluid, springs };

struct Command {
  std::string_view keyword;    // in lower case
  std::string_view arguments;  // a name for each; with "..." their number varies
};

// The language's name, which is also its batch mode's.
std::string_view name_of(ScriptKind kind);
std::span<const Command> commands_of(ScriptKind kind);
// Null if the language has no such keyword, in any letter case.
const Command* find_command(ScriptKind kind, std::string_view keyword);

// The language that knows the most of the text's lines. Nothing if no one language does, as for a lone
// `pngs` line. Throws InputError if the bytes are not text.
std::optional<ScriptKind> detect_script_kind(std::string_view text, std::string_view file_name);

}  // namespace kinelab::sim
