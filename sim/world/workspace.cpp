#include "sim/world/workspace.hpp"

#include <algorithm>
#include <cmath>

#include "sim/world/fabric.hpp"
#include "sim/world/pins.hpp"

namespace kinelab::sim {

namespace {

bool meets_itself(const WorldDef& def, const Body& body) {
  return def.self_collision && (!body.shape->triangles.empty() || body.kind == Body::Kind::rope);
}

// A body with triangles meets things by those, a chain by its springs, and anything else by its particles.
std::shared_ptr<const ContactMesh> contact_mesh_of(const Body& body) {
  std::vector<glm::uvec2> segments;
  for (const Spring& spring : body.shape->springs) {
    if (body.shape->triangles.empty() && body.kind != Body::Kind::points &&
        spring.kind == SpringKind::structural)
      segments.emplace_back(spring.a, spring.b);
  }
  return std::make_shared<ContactMesh>(body.shape->positions, segments, body.shape->triangles, false);
}

Proxy proxy_of(const ContactMesh* mesh, std::size_t first, std::size_t count) {
  Proxy proxy{.first = static_cast<std::int32_t>(first), .count = static_cast<std::int32_t>(count)};
  if (mesh == nullptr) return proxy;
  proxy.surface = &mesh->surface;
  proxy.has_triangles = mesh->has_triangles;
  proxy.is_only_points = mesh->is_only_points;
  proxy.is_only_triangles = mesh->is_only_triangles;
  return proxy;
}

Proxy proxy_of(const WorldDef& def, const Body& body) {
  Proxy proxy = proxy_of(body.contact_mesh.get(), body.first, body.size());
  proxy.radius = body.radius;
  proxy.friction = body.material.friction;
  proxy.elasticity = body.elasticity;
  proxy.obstacles = {.ground = def.ground,
                     .friction = friction_between(def.ground_friction, proxy.friction),
                     .clearance = body.radius};
  proxy.collides_with_itself = meets_itself(def, body);
  const std::vector<Spring>& springs = body.shape->springs;
  if (body.kind == Body::Kind::ball) {
    proxy.inverse_inertia = 1 / (0.4F * body.material.mass * body.radius * body.radius);
  } else if (body.kind == Body::Kind::rope) {
    // Segments that are nearer than this along the rope overlap in any tight bend.
    proxy.neighbours = 1 + static_cast<std::int32_t>(std::min(4 * body.radius / springs[0].rest, 1e9F));
  } else if (proxy.surface != nullptr) {
    proxy.thickness = proxy.has_triangles ? proxy.surface->thickness : tolerances.most_thickness;
    if (body.kind == Body::Kind::fabric)
      proxy.thickness = std::min(proxy.thickness, tolerances.most_fabric_thickness);
  }
  if (const float thickness = body.fabric.material.thickness; thickness > 0) {
    proxy.obstacles.clearance = thickness / 2;
    if (proxy.surface != nullptr)
      proxy.thickness = std::min(thickness / tolerances.rest_share, body.fabric.most_thickness());
  }
  return proxy;
}

Proxy proxy_of(const Collider& collider) {
  Proxy proxy = proxy_of(collider.contact_mesh.get(), collider.first, collider.shape->points.size());
  proxy.radius = collider.shape->radius;
  proxy.friction = collider.friction;
  proxy.is_collider = true;
  proxy.fans = &collider.contact_mesh->fans;
  return proxy;
}

void note_pins(const WorldState& world, Workspace& work) {
  constexpr float heaviness = 10;  // of a pin on a skin, beside the cloth round it
  for (const Pin& pin : world.pins) {
    if (pin.has_let_go) continue;
    Proxy& proxy = work.proxies.list[static_cast<std::size_t>(pin.def.body)];
    for (const std::size_t particle : pin.def.particles) {
      const std::size_t index = world.index_of(pin.def.body, particle);
      proxy.has_pins = true;
      work.proxies.is_pinned[index] = 1;
      if (std::holds_alternative<BodyId>(pin.def.to)) continue;
      if (pin.skin_places && proxy.has_triangles && work.mobility[index] > 0)
        work.proxies.yielding.emplace_back(index, work.proxies.inverse_mass[index] / heaviness);
      work.proxies.inverse_mass[index] = work.mobility[index] = 0;
    }
  }
}

}  // namespace

Workspace& prepare(WorldState& world) {
  Workspace& work = *world.workspace;
  if (!work.is_stale) return work;
  const auto is_self_colliding = [&](const Body& body) { return meets_itself(world.def, body); };
  work.has_contact =
      !world.bodies.empty() && (world.things() > 1 || std::ranges::any_of(world.bodies, is_self_colliding));
  if (!work.has_contact) world.contacts = {};
  work.has_balls = std::ranges::count(world.bodies, Body::Kind::ball, &Body::kind) > 0;
  work.body_particles = 0;
  work.bodies.resize(world.bodies.size());
  work.proxies.reset(world.particles.size());
  work.mobility.assign(world.particles.size() + max_lanes, 0);
  for (Body& body : world.bodies) {
    if (work.has_contact && !body.contact_mesh) body.contact_mesh = contact_mesh_of(body);
    work.proxies.add(proxy_of(world.def, body),
                     body.contact_mesh ? body.contact_mesh->thinning : std::span<const float>());
    work.body_particles += body.size();
    for (std::size_t i = 0; i < body.size(); ++i) {
      work.mobility[body.first + i] = body.network->mobility_of(i);
      work.proxies.inverse_mass[body.first + i] = 1 / body.mass_of(i);
    }
  }
  for (const Collider& collider : world.colliders) work.proxies.add(proxy_of(collider));
  work.skins.resize(world.skins.size());
  for (SkinCollider& skin : world.skins) {
    skin.nearest.resize(world.particles.size());
    skin.worn.resize(world.bodies.size());
  }
  note_pins(world, work);
  for (std::size_t i = 0; i < world.bodies.size(); ++i) work.bodies[i].solver.tethers = tethers_of(world, i);
  support_fabrics(world);
  work.round.forget();
  work.is_stale = false;
  return work;
}

Dynamics dynamics_of(const WorldState& world, std::size_t body) {
  const Workspace& work = *world.workspace;
  const Body& own = world.bodies[body];
  return {*own.network,
          own.material.spring,
          own.material.damper,
          own.mean_mass(),
          world.def.gravity,
          own.drag.value_or(world.def.drag),
          std::span(work.mobility).subspan(own.first, padded_to_lanes(own.size())),
          work.bodies[body].is_pushed ? &work.bodies[body].outside_force : nullptr,
          work.proxies.list[body].obstacles};
}

}  // namespace kinelab::sim
