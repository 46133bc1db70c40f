#include "app/scene_file/assembly.hpp"

#include <fmt/format.h>

#include "app/scene_file/clothes.hpp"
#include "app/scene_file/fabric_keys.hpp"
#include "app/scene_file/file_character.hpp"
#include "app/scene_file/selection.hpp"
#include "sim/core/limits.hpp"
#include "sim/io/text.hpp"

namespace kinelab::app {

namespace {

std::size_t place_in_file(const ThingValues& values, const Thing& other) {
  return &other - values.file().things.data();
}

void add_placed(const Settings& settings, std::span<Part> parts, sim::World& world) {
  std::vector<std::optional<sim::BodyDef>> defs;
  for (const Part& part : parts) {
    defs.emplace_back();
    if (part.thing->kind->is_body()) defs.back() = body_def({settings, *part.thing}, part.mesh.get());
  }
  put_on_clothes(settings, parts, defs);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    Part& part = parts[i];
    const ThingValues values(settings, *part.thing);
    if (defs[i]) part.body = values.blame("", [&] { return world.add(std::move(*defs[i])); });
    if (part.kind() != ThingKind::Id::collider) continue;
    const sim::ColliderDef def = collider_def(values, part.mesh.get());
    part.collider = values.blame("", [&] { return world.add(def); });
  }
  for (Part& part : parts) {
    if (part.character && !world.bodies().empty()) add_skin(part, {settings, *part.thing}, world);
  }
  for (const Part& part : parts) {
    if (const auto skin = parts[part.held_by].skin) world.wear(part.body, *skin);
  }
}

void add_pin(Part& pin, const ThingValues& values, std::span<const Part> parts, sim::World& world) {
  sim::PinDef def{.body = pin.body, .particles = pin.particles, .until = values.number("until")};
  if (!values.text("to").empty() && values.text("to") != "world") {
    pin.held_by = place_in_file(
        values, values.named_by("to", can_hold_a_pin, "a collider, a character, a ball or a body"));
    const Part& holder = parts[pin.held_by];
    if (holder.kind() == ThingKind::Id::collider) {
      def.to = holder.collider;
    } else if (holder.skin) {
      def.to = *holder.skin;
    } else {
      def.to = holder.body;
    }
  }
  pin.pin = values.blame("to", [&] { return world.add(def); });
}

void add_force(Part& force, const ThingValues& values, sim::World& world) {
  const std::string& key = values.text("key");
  if (!key.empty() && !can_be_a_force_key(sim::lower_case(key)))
    values.fail("key", fmt::format("it takes one letter or digit, not {}", sim::in_quotes(key)));
  force.force = world.add(sim::ForceDef{force.body});
  update(force, values, world);
}

void add_shadow(Part& shadow, const ThingValues& values, std::span<const Part> parts) {
  const auto is_cloth = [](const ThingKind& kind) { return kind.id == ThingKind::Id::cloth; };
  shadow.selects_from = place_in_file(values, values.named_by("body", is_cloth, "a cloth"));
  shadow.body = parts[shadow.selects_from].body;
}

void update_force(const Part& force, const ThingValues& values, sim::World& world) {
  if (!values.text("key").empty()) return;  // it is read when the key is pressed
  const double start = values.number("start");
  // With no key to count from, a duration counts from the start.
  const bool has_duration = values.is_written("duration") && !values.is_written("until");
  const double until = has_duration ? start + values.number("duration") : values.number("until");
  values.blame("until", [&] {
    world.change(force.force, {force.body, force.particles, values.vector("force"), start, until});
  });
}

void update_collider(const Part& collider, const ThingValues& values, sim::World& world) {
  const glm::vec3 velocity = values.vector("velocity"), spin = values.vector("spin");
  world.set_friction(collider.collider, values.real("friction"));
  if (values.list("keys").empty()) {
    world.set_velocity(collider.collider, velocity, spin);
  } else if (velocity != glm::vec3(0) || spin != glm::vec3(0)) {
    values.fail("keys", "a collider moves by keys or by velocity and spin, not both");
  }
}

}  // namespace

std::vector<Part> assemble(const Settings& settings, sim::World& world) {
  std::vector<Part> parts;
  double particles = 0;
  for (const Thing& thing : settings.declaration().scene_file->things) {
    const ThingValues values(settings, thing);
    values.check();
    parts.push_back({&thing, mesh_of(values)});
    particles += particles_of(values, parts.back().mesh.get());
    values.blame(
        "", [&] { sim::limits::require_within(particles, SceneFile::most_particles, "particles in all"); });
  }
  update(parts[0], {settings, *parts[0].thing}, world);
  for (Part& part : parts) {
    if (part.kind() == ThingKind::Id::character)
      part.character = std::make_shared<FileCharacter>(ThingValues(settings, *part.thing),
                                                       wears_cloth(settings, *part.thing));
  }
  add_placed(settings, parts, world);
  for (Part& part : parts) {
    const ThingValues values(settings, *part.thing);
    if (part.kind() == ThingKind::Id::shadow) add_shadow(part, values, parts);
    if (part.thing->kind->find("indices") == nullptr) continue;
    const auto is_body = [](const ThingKind& kind) { return kind.is_body(); };
    part.selects_from = place_in_file(values, values.named_by("body", is_body, "a body or a ball"));
    const Part& body = parts[part.selects_from];
    part.body = body.body;
    part.particles = select_particles(values, body, {settings, *body.thing}, world);
    if (part.kind() == ThingKind::Id::pin) add_pin(part, values, parts, world);
    if (part.kind() == ThingKind::Id::force) add_force(part, values, world);
  }
  return parts;
}

void update(const Part& part, const ThingValues& values, sim::World& world) {
  using Kind = ThingKind::Id;
  if (part.kind() == Kind::world) {
    values.blame("", [&] { world.change(world_def(values)); });
  } else if (part.kind() == Kind::lattice) {
    values.blame("", [&] { world.change(part.body, lattice_material(values)); });
  } else if (part.kind() == Kind::cloth) {
    const sim::FabricMaterial material = fabric_material(values);
    values.blame("", [&] { world.change(part.body, material); });
  } else if (part.thing->kind->is_body()) {
    sim::BodyDef def = body_def(values, nullptr);
    values.blame("", [&] { world.change(part.body, std::move(def)); });
  } else if (part.kind() == Kind::collider) {
    update_collider(part, values, world);
  } else if (part.skin) {
    world.set_friction(*part.skin, values.real("friction"));
  } else if (part.kind() == Kind::force) {
    update_force(part, values, world);
  }
}

void trigger(const Part& force, const ThingValues& values, sim::World& world) {
  world.change(force.force, {force.body, force.particles, values.vector("force"), world.time(),
                             world.time() + values.number("duration")});
}

}  // namespace kinelab::app
