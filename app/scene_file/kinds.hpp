// The tables and keys of a scene file. The reader, the sliders and the manual's reference are made from
// these.
#pragma once

#include <span>

#include "app/scene/parameter.hpp"

namespace kinelab::app {

// One key of a table.
struct FileKey {
  // How the file writes a value that is more than a number, a switch, a text or a plain list.
  enum class Form {
    plain,
    one_or_list,  // 2, or [2, 3, 4]
    rows,         // [[0, 1, 0], [1, 1, 0]]; the parameter is all the numbers in one list
    color,        // "red", "#e0533d" or [0.9, 0.3, 0.2]; the parameter is text
    pairs,        // "a=b,c=d", ["a=b", "c=d"] or {a = "b"}; the parameter is text
    poses,  // [{time = 1, position = [...], rotation = [...]}]; the parameter has seven numbers for each
  };

  // Its name is the key's alone. An empty list or text is a key that is not in use.
  Parameter parameter;
  Form form = Form::plain;
  std::size_t row = 0;                // a list's length must be a multiple of this, unless it is 0
  std::size_t most = 0;               // numbers in a list, or 0 for any
  bool is_whole = false;              // of a list's numbers
  std::vector<std::string> excludes;  // keys that must not be written beside it, while it is in use
  std::string default_in_words;       // for the manual, if the default depends on other things
};

struct ThingKind {
  enum class Id {
    world,
    points,
    lattice,
    cloth,
    rope,
    ball,
    collider,
    character,
    pin,
    force,
    probe,
    shadow,
    exact,
    label,
    camera
  };

  Id id;
  std::string name, summary;
  std::vector<FileKey> keys;

  // True for [world] and [camera]. The others are written [KIND.NAME].
  bool is_single() const { return id == Id::world || id == Id::camera; }
  // Whether it has particles, and so can be a pin's, a force's or a probe's `body`.
  bool is_body() const { return id >= Id::points && id <= Id::ball; }
  const FileKey* find(std::string_view key) const;
};

// In the order of ThingKind::Id.
//
// An `exact` table shows a known answer beside a result: a polynomial in time, plus any cosines.
//   [exact.theory]
//   of = "bob.y"                 # a column
//   polynomial = [2, 0, -4.905]  # 2 + 0·t − 4.905·t²
//   waves = [[0.1, 6.28, 0]]     # + 0.1·cos(6.28·t + 0°)
// It adds the columns theory.value and theory.error, and a plot of theory.value with bob.y.
std::span<const ThingKind> thing_kinds();

// Of a character that wears cloth, which starts on the rest pose and needs room under the arms.
inline constexpr std::pair<std::string_view, double> wearer_defaults[] = {{"lead_in", 1},
                                                                          {"arm_space", 0.012}};

// Whether this key of a collider describes only shapes other than this one.
bool is_for_other_shapes(std::string_view key, std::string_view shape);

// One letter in lower case, or one digit.
bool can_be_a_force_key(std::string_view key);

// A value as a scene file writes it, to go after "KEY = ". A path is written as it is given.
std::string toml_text(const FileKey& key, const Value& value);

// The tables and keys, as a part of the manual.
std::string kinds_markdown();

}  // namespace kinelab::app
