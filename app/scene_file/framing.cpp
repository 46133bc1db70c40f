// The camera of a FileView.
#include "app/scene_file/file_character.hpp"
#include "app/scene_file/geometries.hpp"
#include "app/scene_file/solid_shape.hpp"
#include "app/scene_file/view.hpp"

namespace kinelab::app {

namespace {

// Half of Orbit's field of view.
constexpr float half_view = 0.3F;  // rad

void add_body(const sim::World& world, sim::BodyId body, render::Bounds& bounds) {
  const float radius = world.radius(body);
  for (std::size_t i = 0; i < world.size(body); ++i) bounds.add(world.position(body, i), radius);
}

// For the world, that of all its bodies.
glm::vec3 middle_of(const Part& part, const sim::World& world) {
  if (part.kind() == ThingKind::Id::collider) return world.pose(part.collider).position;
  if (part.character) return part.character->middle_at(world.time());
  render::Bounds bounds;
  if (part.thing->kind->is_body()) add_body(world, part.body, bounds);
  if (part.kind() == ThingKind::Id::world) {
    for (const sim::BodyId body : world.bodies()) add_body(world, body, bounds);
  }
  return bounds.center();
}

// A body that hangs can reach as far below its pins as any of it starts from them, and from one pin it swings
// as far to the other side.
void add_reach(const sim::World& world, sim::BodyId body, std::span<const glm::vec3> pins,
               render::Bounds& bounds) {
  constexpr std::size_t most_pins = 50;  // that are looked at
  for (const glm::vec3& start : world.shape(body).positions) {
    glm::vec3 nearest = pins[0];
    for (std::size_t i = 0; i < pins.size(); i += pins.size() / most_pins + 1) {
      if (distance(start, pins[i]) < distance(start, nearest)) nearest = pins[i];
    }
    const float lowest = nearest.y - (pins.size() == 1 ? 1.1F : 0.6F) * distance(start, nearest);
    bounds.add({nearest.x, world.def().ground ? std::max(lowest, 0.0F) : lowest, nearest.z});
    if (pins.size() == 1) bounds.add({2 * nearest.x - start.x, start.y, 2 * nearest.z - start.z});
  }
}

// Null for nothing. A scene's only character is followed unless the camera is told where to look.
const Thing* followed_by(const ThingValues& camera) {
  const auto is_character = [](const Thing& thing) { return thing.kind->id == ThingKind::Id::character; };
  if (camera.text("follow").empty()) {
    const std::vector<Thing>& things = camera.file().things;
    const bool is_told = camera.is_written("follow") || !camera.list("target").empty();
    return is_told || std::ranges::count_if(things, is_character) != 1
               ? nullptr
               : &*std::ranges::find_if(things, is_character);
  }
  const auto can_be_followed = [](const ThingKind& kind) {
    return can_hold_a_pin(kind) || kind.id == ThingKind::Id::world;
  };
  return &camera.named_by("follow", can_be_followed, "a body, a ball, a collider or a character");
}

}  // namespace

std::shared_ptr<const MeshLook> FileView::look_of(const Part& part) {
  if (part.kind() != ThingKind::Id::cloth) return {};
  return part.mesh ? std::make_shared<MeshLook>(&part.mesh->surface, part.mesh->colors)
                   : std::make_shared<MeshLook>(nullptr, nullptr);
}

FileView::FileView(const Settings& settings, std::span<const Part> parts, const sim::World& world)
    : meshes_(parts.size()) {
  std::map<std::size_t, std::vector<glm::vec3>> pins;  // where each part that is held for good is held
  for (const Part& part : parts) {
    starts_.push_back(middle_of(part, world));
    looks_.push_back(look_of(part));
    if (part.kind() != ThingKind::Id::pin || ThingValues(settings, *part.thing).number("until") < 60)
      continue;
    if (parts[part.held_by].thing->kind->is_body()) {
      pins[part.selects_from];
      pins[part.held_by];
    } else {
      for (const std::size_t i : part.particles)
        pins[part.selects_from].push_back(world.position(part.body, i));
    }
  }
  // What is only tied together falls together.
  if (std::ranges::all_of(pins, [](const auto& held) { return held.second.empty(); })) pins.clear();
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!parts[i].thing->kind->is_body()) continue;
    add_body(world, parts[i].body, bounds_);
    if (world.def().gravity <= 0 || parts[parts[i].held_by].character) continue;
    if (!pins.contains(i)) {
      if (world.def().ground) bounds_.add({starts_[i].x, 0, starts_[i].z});
    } else if (!pins[i].empty()) {
      add_reach(world, parts[i].body, pins[i], bounds_);
    }
  }
  for (const Part& part : parts) {
    if (!part.character) continue;
    const bool is_followed = followed_by({settings, *parts.back().thing}) == part.thing;
    const render::Bounds own = is_followed ? part.character->bounds() : part.character->range();
    for (const glm::vec3 corner : {own.low, own.high}) bounds_.add(corner);
  }
  if (!bounds_.empty()) bodies_radius_ = std::max(bounds_.radius(), 0.01F);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].kind() != ThingKind::Id::collider) continue;
    const render::Bounds own = SolidShape(world, parts[i].collider).bounds();
    for (const glm::vec3 corner : {own.low, own.high}) bounds_.add(corner);
    const sim::ColliderShape& shape = world.shape(parts[i].collider);
    if (parts[i].mesh)
      meshes_[i] = std::make_shared<render::Geometry>(creased_geometry(shape.points, shape.triangles));
  }
  if (bounds_.empty()) bounds_.add({0, 0.6F, 0}, 0.6F);
  if (bounds_.radius() < 1e-3F) bounds_.add(bounds_.center(), 0.5F);  // a single point
}

Framing FileView::framing(const Settings& settings, std::span<const Part> parts,
                          const sim::World& world) const {
  const ThingValues camera(settings, *parts.back().thing);
  Framing framing{.center = bounds_.center(),
                  .radius = 1.02F * bounds_.radius(),
                  .yaw = glm::radians(camera.real("yaw")),
                  .pitch = glm::radians(camera.real("pitch")),
                  .has_floor = world.def().ground};
  const bool has_target = !camera.list("target").empty();
  if (has_target) {
    framing.radius += distance(framing.center, camera.vector("target"));
    framing.center = camera.vector("target");
  }
  if (camera.number("distance") > 0) framing.radius = camera.real("distance") * std::sin(half_view);
  const Thing* const thing = followed_by(camera);
  if (thing == nullptr) return framing;
  const std::size_t followed = thing - camera.file().things.data();
  framing.center =
      middle_of(parts[followed], world) + (has_target ? framing.center - starts_[followed] : glm::vec3(0));
  return framing;
}

}  // namespace kinelab::app
