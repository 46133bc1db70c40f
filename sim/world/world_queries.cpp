// What reads a World.
#include <glm/vector_relational.hpp>
#include <kinelab/world.hpp>
#include <numeric>

#include "sim/core/bytes.hpp"
#include "sim/core/require.hpp"
#include "sim/world/fabric.hpp"
#include "sim/world/measures.hpp"
#include "sim/world/pins.hpp"
#include "sim/world/sleep.hpp"

namespace kinelab::sim {

namespace {

const Rotation& rotation_of(const WorldState& world, BodyId ball) {
  require(world.body(ball).kind == Body::Kind::ball, "body {} is not a ball",
          static_cast<std::uint32_t>(ball));
  return world.rotations[static_cast<std::size_t>(ball)];
}

}  // namespace

const WorldDef& World::def() const { return state_->def; }
double World::time() const { return state_->time; }
bool World::is_asleep() const { return sim::is_asleep(*state_); }
int World::substeps_taken() const { return state_->substeps_taken; }

std::vector<std::string> World::warnings() const {
  std::vector<std::string> warnings;
  if (const auto time = state_->mishaps.pinched_at) {
    warnings.push_back(fmt::format(
        "at {:.3g} s a body was pinched between things that do not give way, and may have passed into one; "
        "leave more room between the colliders and pins",
        *time));
  }
  if (const auto time = state_->mishaps.tangled_at) {
    warnings.push_back(
        fmt::format("at {:.3g} s there were too many contacts to sort out, so everything was moved as one "
                    "piece for a moment; "
                    "use a more even mesh, or gentler forces",
                    *time));
  }
  for (std::size_t i = 0; i < state_->bodies.size(); ++i) {
    if (state_->bodies[i].material.tethers && tethers_of(*state_, i).anchors.empty())
      warnings.emplace_back(
          "tethers do nothing here; they need a sheet of over 16 columns, one to four pinned particles, and "
          "the integrator auto");
  }
  add_warnings_of_fabrics(*state_, warnings);
  return warnings;
}

std::size_t World::bytes() const {
  const WorldState& w = *state_;
  std::size_t sum = sizeof w + bytes_of(w.particles, w.bodies, w.rotations, w.colliders, w.pins,
                                        w.attachments, w.pin_of_attachment, w.forces, w.contacts.of_cloth,
                                        w.contacts.offsets, w.contacts.tracked, w.stillness.at);
  for (const Pin& pin : w.pins) sum += bytes_of(pin.def.particles, pin.places);
  for (const SkinCollider& skin : w.skins) sum += bytes_of(skin.from, skin.nearest);
  for (const ForceDef& force : w.forces) sum += bytes_of(force.particles);
  return sum;
}

std::vector<BodyId> World::bodies() const {
  std::vector<BodyId> ids;
  for (std::uint32_t i = 0; i < state_->bodies.size(); ++i) ids.push_back(BodyId{i});
  return ids;
}

const Shape& World::shape(BodyId body) const { return *state_->body(body).shape; }

std::span<const Spring> World::springs(BodyId body) const { return state_->body(body).visible_springs(); }

std::size_t World::size(BodyId body) const { return state_->body(body).size(); }
float World::radius(BodyId body) const { return state_->body(body).radius; }

float World::mass(BodyId body, std::size_t particle) const {
  state_->index_of(body, particle);
  return state_->body(body).mass_of(particle);
}

glm::vec3 World::position(BodyId body, std::size_t particle) const {
  return state_->particles[state_->index_of(body, particle)].position;
}
glm::vec3 World::velocity(BodyId body, std::size_t particle) const {
  return state_->particles[state_->index_of(body, particle)].velocity;
}

void World::copy_positions(BodyId body, std::vector<glm::vec3>& positions) const {
  const std::span<const PackedParticle> particles = state_->particles_of(state_->body(body));
  positions.resize(particles.size());
  for (std::size_t i = 0; i < particles.size(); ++i) positions[i] = particles[i].position;
}

void World::copy_velocities(BodyId body, std::vector<glm::vec3>& velocities) const {
  const std::span<const PackedParticle> particles = state_->particles_of(state_->body(body));
  velocities.resize(particles.size());
  for (std::size_t i = 0; i < particles.size(); ++i) velocities[i] = particles[i].velocity;
}

float World::strain(BodyId body, const Spring& spring) const {
  state_->index_of(body, std::max(spring.a, spring.b));
  return strain_of(spring, state_->particles_of(state_->body(body)));
}

std::vector<FabricStrain> World::strains(BodyId fabric) const {
  const Body& own = state_->body(fabric);
  require(own.kind == Body::Kind::fabric, "body {} is not fabric", static_cast<std::uint32_t>(fabric));
  std::vector<FabricStrain> strains;
  for (const FabricMesh::Triangle& triangle : own.fabric.mesh->triangles)
    strains.push_back(strain_of(triangle, state_->particles_of(own)));
  return strains;
}

glm::quat World::orientation(BodyId ball) const { return rotation_of(*state_, ball).orientation; }
glm::vec3 World::spin(BodyId ball) const { return glm::degrees(rotation_of(*state_, ball).spin); }

std::vector<std::size_t> World::all_particles(BodyId body) const {
  std::vector<std::size_t> particles(size(body));
  std::iota(particles.begin(), particles.end(), 0);
  return particles;
}

std::size_t World::nearest_particle(BodyId body, glm::vec3 point) const {
  require_finite("the point", point);
  return sim::nearest_particle(*state_, body, point);
}

std::vector<std::size_t> World::particles_within(BodyId body, glm::vec3 corner,
                                                 glm::vec3 opposite_corner) const {
  require_finite("the corners", corner, opposite_corner);
  // So that a particle that is meant to be on a face of the box is inside it, however it was rounded.
  constexpr float margin = 1e-5F;  // m
  const glm::vec3 low = glm::min(corner, opposite_corner) - margin,
                  high = glm::max(corner, opposite_corner) + margin;
  std::vector<std::size_t> particles = all_particles(body);
  std::erase_if(particles, [&](std::size_t i) {
    return any(lessThan(position(body, i), low)) || any(greaterThan(position(body, i), high));
  });
  return particles;
}

const ColliderShape& World::shape(ColliderId collider) const { return *state_->collider(collider).shape; }
RigidPose World::pose(ColliderId collider) const { return state_->collider(collider).pose_at(state_->time); }

glm::vec3 World::force(PinId pin) const { return force_of_pin(*state_, pin); }

Measures World::measure(BodyId body) const {
  state_->body(body);
  return measure_bodies(*state_, static_cast<std::size_t>(body), 1);
}

Measures World::measure() const { return measure_bodies(*state_, 0, state_->bodies.size()); }

}  // namespace kinelab::sim
