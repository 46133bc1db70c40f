#include "sim/world/pins.hpp"

#include <algorithm>

#include "sim/core/require.hpp"
#include "sim/world/measures.hpp"
#include "sim/world/workspace.hpp"

namespace kinelab::sim {

namespace {

void remove_attachments(WorldState& world, PinId id) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < world.attachments.size(); ++i) {
    if (world.pin_of_attachment[i] == id) continue;
    world.attachments[kept] = world.attachments[i];
    world.pin_of_attachment[kept++] = world.pin_of_attachment[i];
  }
  world.attachments.resize(kept);
  world.pin_of_attachment.resize(kept);
}

Attachment attachment_to(const WorldState& world, std::size_t particle, BodyId other) {
  const glm::vec3 at = world.particles[particle].position;
  const std::size_t anchor = world.index_of(other, nearest_particle(world, other, at));
  const glm::vec3 offset = at - glm::vec3(world.particles[anchor].position);
  Attachment attachment{static_cast<std::int32_t>(particle), static_cast<std::int32_t>(anchor)};
  // A shorter rod or arm would only be the rounding of two positions that were meant to be the same.
  constexpr float shortest = 1e-4F;  // m
  if (glm::length(offset) < shortest) return attachment;
  if (world.body(other).kind == Body::Kind::ball) {
    attachment.arm = conjugate(world.rotations[static_cast<std::size_t>(other)].orientation) * offset;
  } else {
    attachment.length = glm::length(offset);
  }
  return attachment;
}

// A particle that other cloth has pushed from its place goes back in about this long, so as not to strike it.
void carry_on_skin(WorldState& world, const Pin& pin, double end, float duration) {
  constexpr float returning_time = 0.05F;  // s
  const SkinCollider& skin = world.skin(std::get<SkinId>(pin.def.to));
  const std::size_t first = world.body(pin.def.body).first;
  for (std::size_t i = 0; const SkinPlace& place : *pin.skin_places) {
    PackedParticle& particle = world.particles[first + pin.def.particles[i++]];
    const glm::vec3 now = skin.position_of(place, world.time), stray = glm::vec3(particle.position) - now;
    particle.velocity = {(skin.position_of(place, end) - now) / duration - stray / returning_time, 0};
  }
}

// The sum of all that pulls on some fixed particles of a body.
glm::dvec3 load_on(const WorldState& world, const Pin& pin) {
  const PinDef& def = pin.def;
  const Body& body = world.body(def.body);
  const std::span<const PackedParticle> particles = world.particles_of(body);
  std::vector<bool> is_held(body.size());
  glm::dvec3 load = pin.fabric_load;
  for (const std::size_t particle : def.particles) {
    is_held[particle] = true;
    load.y -= body.mass_of(particle) * world.def.gravity;
  }
  for (std::size_t i = 0; i < body.network->springs.size(); ++i) {
    const auto [a, b, rest, kind] = body.network->springs[i];
    if (is_held[a] == is_held[b] || particles[a].position == particles[b].position) continue;
    const glm::dvec3 line = glm::dvec3(particles[b].position) - glm::dvec3(particles[a].position);
    const double opening = dot(glm::dvec3(particles[b].velocity - particles[a].velocity), normalize(line));
    const double tension = body.material.spring * body.network->stiffness_of(i) * (length(line) - rest) +
                           body.material.damper * body.network->damping_of(i) * opening;
    load += (is_held[a] ? tension : -tension) * normalize(line);
  }
  const auto holds = [&](std::size_t index) {
    return index - body.first < body.size() && is_held[index - body.first];
  };
  for (const Attachment& attachment : world.attachments)
    load += glm::dvec3(attachment.mean_force) *
            ((holds(attachment.particle) ? 1.0 : 0.0) - (holds(attachment.anchor) ? 1.0 : 0.0));
  if (body.kind == Body::Kind::fabric) return load;  // its load has the forces in it
  for (const ForceDef& force : world.forces) {
    if (force.body != def.body || world.time < force.start || world.time >= force.until) continue;
    for (const std::size_t particle : force.particles) {
      if (is_held[particle]) load += force.force / static_cast<float>(force.particles.size());
    }
  }
  return load;
}

}  // namespace

void set_pin(WorldState& world, PinId id, const PinDef& def) {
  world.body(def.body);
  require(!std::isnan(def.until), "until must be a number");
  Pin pin{def};
  std::ranges::sort(pin.def.particles);
  pin.def.particles.erase(std::unique(pin.def.particles.begin(), pin.def.particles.end()),
                          pin.def.particles.end());
  const auto* const collider = std::get_if<ColliderId>(&def.to);
  const auto* const other = std::get_if<BodyId>(&def.to);
  const RigidPose pose = collider != nullptr ? world.collider(*collider).pose_at(world.time) : RigidPose();
  if (other != nullptr)
    require(&world.body(*other) != &world.body(def.body), "a body cannot be pinned to itself");
  std::vector<Attachment> attachments;
  std::vector<glm::vec3> points;
  for (const std::size_t particle : pin.def.particles) {
    const std::size_t index = world.index_of(def.body, particle);
    if (other != nullptr) attachments.push_back(attachment_to(world, index, *other));
    points.emplace_back(world.particles[index].position);
    if (collider != nullptr)
      pin.places.push_back(conjugate(pose.orientation) * (points.back() - pose.position));
  }
  if (const auto* const skin = std::get_if<SkinId>(&def.to))
    pin.skin_places = std::make_shared<std::vector<SkinPlace>>(world.skin(*skin).places_of(points));

  for (const std::size_t particle : pin.def.particles) {
    if (other == nullptr) world.particles[world.index_of(def.body, particle)].velocity = glm::vec4(0);
  }
  if (static_cast<std::size_t>(id) == world.pins.size()) {
    world.pins.push_back(std::move(pin));
  } else {
    remove_attachments(world, id);
    world.pins[static_cast<std::size_t>(id)] = std::move(pin);
  }
  world.attachments.insert(world.attachments.end(), attachments.begin(), attachments.end());
  world.pin_of_attachment.resize(world.attachments.size(), id);
}

void let_go_of_pins(WorldState& world, double time) {
  for (std::uint32_t i = 0; i < world.pins.size(); ++i) {
    Pin& pin = world.pins[i];
    if (pin.has_let_go || time < pin.def.until) continue;
    pin.has_let_go = true;
    remove_attachments(world, PinId{i});
    world.workspace->is_stale = true;
    world.wake();
  }
}

void carry_pinned_particles(WorldState& world, double end, float duration) {
  for (const Pin& pin : world.pins) {
    if (!pin.has_let_go && pin.skin_places) carry_on_skin(world, pin, end, duration);
    if (pin.has_let_go || pin.places.empty()) continue;
    const RigidPose pose = world.collider(std::get<ColliderId>(pin.def.to)).pose_at(end);
    for (std::size_t i = 0; i < pin.places.size(); ++i) {
      PackedParticle& particle = world.particles[world.index_of(pin.def.body, pin.def.particles[i])];
      particle.velocity = (glm::vec4(pose.apply(pin.places[i]), 0) - particle.position) / duration;
    }
  }
}

SheetTethers tethers_of(const WorldState& world, std::size_t body) {
  const Body& own = world.bodies[body];
  if (!own.material.tethers || !own.network->sheet || world.scheme.kind != Scheme::Kind::automatic) return {};
  const std::vector<glm::vec3>& rest = own.shape->positions;
  SheetTethers tethers{{},
                       {distance(rest[0], rest[1]), distance(rest[0], rest[own.network->sheet->columns])}};
  for (const Pin& pin : world.pins) {
    if (!pin.has_let_go && static_cast<std::size_t>(pin.def.body) == body && pin.def.to.index() == 0)
      tethers.anchors.insert(tethers.anchors.end(), pin.def.particles.begin(), pin.def.particles.end());
  }
  return tethers.anchors.size() <= SheetTethers::most_anchors ? tethers : SheetTethers();
}

glm::vec3 force_of_pin(const WorldState& world, PinId id) {
  require_index("pin", static_cast<std::int64_t>(id), world.pins.size());
  const Pin& pin = world.pins[static_cast<std::size_t>(id)];
  if (pin.has_let_go) return glm::vec3(0);
  if (!std::holds_alternative<BodyId>(pin.def.to)) return -load_on(world, pin);
  glm::vec3 sum(0);
  for (std::size_t i = 0; i < world.attachments.size(); ++i) {
    if (world.pin_of_attachment[i] == id) sum += world.attachments[i].mean_force;
  }
  return sum;
}

}  // namespace kinelab::sim
