#include "sim/script/language.hpp"

#include <algorithm>
#include <array>

#include "sim/core/error.hpp"
#include "sim/io/line_reader.hpp"
#include "sim/io/text.hpp"

namespace kinelab::sim {

namespace {

constexpr Command bones_commands[] = {
    {"xyz", "X Y Z"},
    {"trif", "I J K"},
    {"color", "R G B"},
    {"pngs", "W H BASE N"},
    {"fps", "N"},
    {"add", "DEST A B"},
    {"sub", "DEST A B"},
    {"mul", "DEST A B"},
    {"div", "DEST A B"},
    {"pow", "DEST A B"},
    {"sin", "DEST A"},
    {"cos", "DEST A"},
    {"piecewise", "DEST v1 t1 ... vn tn v"},
    {"lerp", "DEST t1 v1 ... tn vn"},
    {"bez", "DEST t1 a1 b1 c1 ... tn an"},
    {"autobez", "DEST t1 v1 ... tn vn"},
    {"iflt", "A B"},
    {"else", ""},
    {"fi", ""},
    {"loadp", "m11 m12 m13 m14 m21 m22 m23 m24 m31 m32 m33 m34 m41 m42 m43 m44"},
    {"object", "NAME PARENT"},
    {"camera", "PARENT"},
    {"position", "X Y Z"},
    {"origin", "X Y Z"},
    {"scale", "X Y Z"},
    {"quaternion", "W X Y Z"},
    {"euler", "ORDER A B C"},
    {"anyscale", "X Y Z W QX QY QZ"},
    {"bone", "D"},
    {"track", "TARGET"},
    {"trackroll", "TARGET AXIS UP"},
    {"trackscale", "TARGET"},
    {"trackstretch", "TARGET"},
    {"fabrik", "TARGET N"},
};

constexpr Command fluid_commands[] = {
    {"pngs", "W H BASE N"}, {"fps", "N"},       {"heat", "H B M"}, {"diffuse", "t"},
    {"viscosity", "t"},     {"subsample", "n"}, {"confine", ""},   {"tconfine", ""},
};

constexpr Command springs_commands[] = {
    {"ball", "PX PY PZ VX VY VZ"},
    {"anchor", "PX PY PZ VX VY VZ"},
    {"txts", "W H BASE N"},
    {"fps", "N"},
    {"radius", "r"},
    {"mass", "m"},
    {"elasticity", "e"},
    {"springconst", "k"},
    {"gravity", "X Y Z"},
    {"wall", "A B C D"},
    {"tri", "n AX AY AZ BX BY BZ CX CY CZ"},
    {"tet", "n AX AY AZ BX BY BZ CX CY CZ DX DY DZ"},
    {"subsample", "n"},
};

constexpr std::array kinds = {ScriptKind::bones, ScriptKind::fluid, ScriptKind::springs};

std::size_t place_of(ScriptKind kind) {
  const auto place = static_cast<std::size_t>(kind);
  if (place >= kinds.size()) throw InputError("a script's kind is bones, fluid or springs");
  return place;
}

}  // namespace

std::string_view name_of(ScriptKind kind) {
  constexpr std::string_view names[] = {"bones", "fluid", "springs"};
  return names[place_of(kind)];
}

std::span<const Command> commands_of(ScriptKind kind) {
  constexpr std::span<const Command> commands[] = {bones_commands, fluid_commands, springs_commands};
  return commands[place_of(kind)];
}

const Command* find_command(ScriptKind kind, std::string_view keyword) {
  for (const Command& command : commands_of(kind)) {
    if (equal_ignoring_case(command.keyword, keyword)) return &command;
  }
  return nullptr;
}

std::optional<ScriptKind> detect_script_kind(std::string_view text, std::string_view file_name) {
  std::array<int, kinds.size()> known_lines{};
  bool has_txts = false;
  bool has_pngs = false;
  for (LineReader reader(text, std::string(file_name)); reader.next_words();) {
    const std::string_view keyword = reader.words()[0];
    has_txts = has_txts || equal_ignoring_case(keyword, "txts");
    has_pngs = has_pngs || equal_ignoring_case(keyword, "pngs");
    for (std::size_t i = 0; i < kinds.size(); ++i) known_lines[i] += find_command(kinds[i], keyword) ? 1 : 0;
  }
  // Most lines of a springs script may be triangles for the ray tracer, which look like those of bones.
  if (has_txts && !has_pngs) return ScriptKind::springs;

  const auto* const most = std::max_element(known_lines.begin(), known_lines.end());
  if (std::count(known_lines.begin(), known_lines.end(), *most) > 1) return std::nullopt;
  return kinds[most - known_lines.begin()];
}

}  // namespace kinelab::sim
