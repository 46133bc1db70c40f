// A scene file's characters as things that bodies touch, and the cloth that they wear.
#pragma once

#include "app/scene_file/assembly.hpp"

namespace kinelab::app {

// Whether any cloth is `worn_by` this character.
bool wears_cloth(const Settings& settings, const Thing& character);

// Adds a character's skin to the world, as it starts.
void add_skin(Part& character, const ThingValues& values, sim::World& world);
// Aims each skin at where it will be after the next step.
void move_skins(std::span<const Part> parts, double dt, sim::World& world);

// There is a description for each part that is a body. Those of garments are placed with their wearers and
// pushed out of their skins, and their parts' `held_by` is set. Throws sim::InputError with the file and
// line.
void put_on_clothes(const Settings& settings, std::span<Part> parts,
                    std::span<std::optional<sim::BodyDef>> defs);

// If a garment is still inside its wearer, as the world starts.
std::optional<std::string> doubt_about_fit(const Part& garment, const Part& wearer,
                                           const ThingValues& of_wearer, const sim::World& world);

}  // namespace kinelab::app
