// What changes a World. Every argument is checked before anything is.
#include <kinelab/world.hpp>
#include <utility>

#include "sim/core/require.hpp"
#include "sim/fabric/material.hpp"
#include "sim/springs/checks.hpp"
#include "sim/world/fabric.hpp"
#include "sim/world/pins.hpp"
#include "sim/world/step.hpp"
#include "sim/world/workspace.hpp"

namespace kinelab::sim {

namespace {

template <class Id, class Things>
auto& thing(Things& things, Id id, std::string_view kind) {
  require_index(kind, static_cast<std::int64_t>(id), things.size());
  return things[static_cast<std::size_t>(id)];
}

// The id of a thing that is about to be added.
template <class Id, class Things>
Id next_id(const Things& things) {
  return Id{static_cast<std::uint32_t>(things.size())};
}

// Gives the index of the first.
std::size_t add_particles(WorldState& world, std::size_t count) {
  const std::size_t first = world.particles.size();
  require_room_for(static_cast<double>(first + count));
  world.particles.resize(first + count);
  note_change(world);
  return first;
}

void require_valid(const WorldState& world, const ForceDef& def) {
  world.body(def.body);
  for (const std::size_t particle : def.particles) world.index_of(def.body, particle);
  require_finite("force and start", def.force, def.start);
  require(def.until >= def.start, "until must not be before start");
}

}  // namespace

const Body& WorldState::body(BodyId id) const { return thing(bodies, id, "body"); }
const Collider& WorldState::collider(ColliderId id) const { return thing(colliders, id, "collider"); }
const SkinCollider& WorldState::skin(SkinId id) const { return thing(skins, id, "skin"); }

std::size_t WorldState::index_of(BodyId id, std::size_t particle) const {
  const Body& own = body(id);
  require_index("particle", static_cast<std::int64_t>(particle), own.size());
  return own.first + particle;
}

World::World(const WorldDef& def) : state_(std::make_unique<WorldState>()) { change(def); }
World::World(const World& other) : state_(std::make_unique<WorldState>(*other.state_)) {}
World::World(World&& other) : state_(std::exchange(other.state_, std::make_unique<WorldState>())) {}
World::~World() = default;

World& World::operator=(World other) noexcept {
  std::swap(state_, other.state_);
  return *this;
}

BodyId World::add(BodyDef def) {
  NewBody made = make_body(std::move(def));
  const std::size_t first = made.body.first = add_particles(*state_, made.body.room());
  for (std::size_t i = 0; i < made.body.size(); ++i)
    state_->particles[first + i] = {{made.body.shape->positions[i], 0},
                                    {made.velocities[made.velocities.size() == 1 ? 0 : i], 0}};
  const auto id = next_id<BodyId>(state_->bodies);
  state_->bodies.push_back(std::move(made.body));
  state_->rotations.push_back({.spin = made.spin});
  return id;
}

ColliderId World::add(const ColliderDef& def) {
  Collider collider(def, state_->time);
  collider.first = add_particles(*state_, def.shape.points.size());
  collider.place(state_->time, state_->particles);
  const auto id = next_id<ColliderId>(state_->colliders);
  state_->colliders.push_back(std::move(collider));
  return id;
}

SkinId World::add(const SkinDef& def) {
  const auto id = next_id<SkinId>(state_->skins);
  state_->skins.emplace_back(def);
  note_change(*state_);
  return id;
}

PinId World::add(const PinDef& def) {
  const auto id = next_id<PinId>(state_->pins);
  set_pin(*state_, id, def);
  note_change(*state_);
  return id;
}

ForceId World::add(const ForceDef& def) {
  require_valid(*state_, def);
  const auto id = next_id<ForceId>(state_->forces);
  state_->forces.push_back(def);
  return id;
}

void World::wear(BodyId garment, SkinId skin) {
  require(state_->body(garment).kind == Body::Kind::fabric, "only fabric can be worn");
  SkinCollider& own = thing(state_->skins, skin, "skin");
  prepare(*state_);
  own.worn[static_cast<std::size_t>(garment)] =
      std::make_shared<Wearing>(state_->body(garment).contact_mesh->surface, *own.surface);
}

void World::change(const WorldDef& def) {
  if (def == state_->def) return;
  require_finite("gravity and wind", def.gravity, def.wind);
  require(def.gusts >= 0 && def.gusts <= 1, "gusts must be from 0 to 1, not {:g}", def.gusts);
  require_amount("drag", def.drag);
  require_amount("the ground's friction", def.ground_friction);
  require_non_negative("substeps", def.substeps);
  require_non_negative("threads", def.threads);
  state_->scheme = def.custom_integrator ? Scheme{Scheme::Kind::textbook} : Scheme::named(def.integrator);
  if (def.self_collision != state_->def.self_collision) state_->contacts = {};
  state_->def = def;
  note_change(*state_);
}

void World::change(BodyId body, const SpringMaterial& material) {
  Body& own = thing(state_->bodies, body, "body");
  if (own.kind == Body::Kind::springs && material == own.material) return;
  own.set_material(material);
  note_change(*state_);
}

void World::change(BodyId body, const FabricMaterial& material) {
  Body& own = thing(state_->bodies, body, "body");
  if (own.kind == Body::Kind::fabric && material == own.fabric.wanted) return;
  require_valid(material);
  if (state_->time > 0) {
    ease_toward(own, material, 0);
  } else {
    own.set_material(material);
  }
  note_change(*state_);
}

void World::change(BodyId body, BodyDef def) {
  Body& own = thing(state_->bodies, body, "body");
  Body changed = make_body(std::move(def)).body;
  require(changed.kind == own.kind && changed.size() == own.size(),
          "a body cannot change its kind or its number of particles");
  if (changed.shape->triangles != own.shape->triangles) state_->contacts = {};
  changed.first = own.first;
  own = std::move(changed);
  note_change(*state_);
}

void World::change(ColliderId collider, const ColliderDef& def) {
  Collider& own = thing(state_->colliders, collider, "collider");
  require(def.shape.points.size() == own.shape->points.size(),
          "a collider cannot change its number of points");
  Collider changed(def, state_->time);
  changed.first = own.first;
  own = std::move(changed);
  own.place(state_->time, state_->particles);
  note_change(*state_);
}

void World::change(PinId pin, const PinDef& def) {
  thing(state_->pins, pin, "pin");
  set_pin(*state_, pin, def);
  note_change(*state_);
}

void World::change(ForceId force, const ForceDef& def) {
  require_valid(*state_, def);
  thing(state_->forces, force, "force") = def;
}

void World::set_friction(ColliderId collider, float friction, bool is_sticky) {
  Collider& own = thing(state_->colliders, collider, "collider");
  const float before = own.friction;
  own.set_friction(friction, is_sticky);
  if (own.friction != before) note_change(*state_);
}

void World::set_friction(SkinId skin, float friction) {
  SkinCollider& own = thing(state_->skins, skin, "skin");
  if (friction == own.friction) return;
  own.set_friction(friction);
  state_->wake();
}

void World::move(SkinId skin, std::span<const glm::vec3> positions) {
  thing(state_->skins, skin, "skin").aim_at(positions);
}

void World::set_velocity(ColliderId collider, glm::vec3 velocity, glm::vec3 spin) {
  thing(state_->colliders, collider, "collider").set_velocity(velocity, spin, state_->time);
}

void World::set_motion(BodyId body, std::size_t particle, glm::vec3 position, glm::vec3 velocity) {
  require_finite("position and velocity", position, velocity);
  state_->particles[state_->index_of(body, particle)] = {{position, 0}, {velocity, 0}};
  state_->contacts = {};
  state_->wake();
}

void World::hold(BodyId body, std::size_t particle, glm::vec3 target) {
  state_->index_of(body, particle);
  require_finite("the target", target);
  state_->hand = {body, particle, target};
  state_->wake();
}

void World::let_go() { state_->hand.reset(); }

void World::step(double dt) {
  require_step(dt);
  if (dt > 0) return step_world(*state_, dt);
  prepare(*state_);
}

}  // namespace kinelab::sim
