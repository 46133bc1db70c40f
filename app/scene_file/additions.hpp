// What the window's Add offers, and where it puts it.
#pragma once

#include "app/scene_file/draft.hpp"

namespace kinelab::app {

struct Addition {
  std::string heading, label, help;
  NewThing thing;  // one whose kind has a `body` is yet to be given that, and a selection
};

// Their sizes and places go together: the upright cloth starts beside the pole, and the level one over the
// box.
std::span<const Addition> additions();
// `kind` is "cloth" or "collider".
NewThing thing_of_mesh(const std::string& kind, const std::filesystem::path& mesh);

// The thing, ready for this scene. A body is raised and a collider moved aside until it starts clear of all
// else, and a force is made to suit the weight of its body. Throws sim::InputError.
NewThing fitted_into(const Draft& draft, NewThing thing);

// A part of a body, named as it is seen at the start, such as "top edge".
struct NamedSelection {
  std::string label;
  std::vector<std::pair<std::string, Value>> keys;
};

// The likeliest comes first. Throws sim::InputError.
std::vector<NamedSelection> selections_of(const Draft& draft, const std::string& body);

}  // namespace kinelab::app
