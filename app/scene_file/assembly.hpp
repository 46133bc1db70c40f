// Puts a scene file's things into a World, and keeps them in step with their parameters.
#pragma once

#include "app/scene_file/definitions.hpp"

namespace kinelab::app {

class FileCharacter;

// What one thing became. Which of the ids are in use depends on its kind.
struct Part {
  const Thing* thing;
  std::shared_ptr<const MeshFile> mesh;
  std::shared_ptr<const FileCharacter> character;
  sim::BodyId body{};  // its own, or the one that it selects from
  sim::ColliderId collider{};
  std::optional<sim::SkinId> skin;  // a character has one if there is a body to touch it
  sim::PinId pin{};
  sim::ForceId force{};
  std::vector<std::size_t> particles;         // that it selects
  std::size_t selects_from = 0, held_by = 0;  // other parts, such as a wearer; the first is the world

  ThingKind::Id kind() const { return thing->kind->id; }
  // Whether it has vertices of its own to export.
  bool is_piece() const { return thing->kind->is_body() || character; }
};

// A part for each thing, in the same order. Throws sim::InputError with the file and line.
std::vector<Part> assemble(const Settings& settings, sim::World& world);

// Takes over the values that change live, except for a collider's position.
void update(const Part& part, const ThingValues& values, sim::World& world);

// Sets off a force that has a key.
void trigger(const Part& force, const ThingValues& values, sim::World& world);

}  // namespace kinelab::app
