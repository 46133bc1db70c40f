#include "sim/world/pacing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/core/limits.hpp"
#include "sim/world/fabric.hpp"
#include "sim/world/workspace.hpp"

namespace kinelab::sim {

namespace {

constexpr double most_substeps = 1e7;
// Balls, ropes and ties are held by impulses, whose error grows with the substep.
constexpr double least_impulses_per_second = 2400;
// Contact acts between substeps. In one step of a whole frame, implicit Euler would drive falling cloth so
// far into the ground and itself that pushing it back would crush the springs. Cloth that other things strike
// takes the rate above.
constexpr double least_implicit_steps_per_second = 600;

// Cloth's contacts are held apart at least this many times a second, and for each radian of one spring's
// vibration. That is usually after every substep.
constexpr float least_pushes_per_second = 2400, pushes_per_radian = 8;
// Until it has nearly settled, this many will do, and save time. But it needs dampers of this times √(k·m),
// because between pushes the springs turn each one into a vibration.
constexpr float hurried_pushes_per_radian = 1.1F, enough_damping = 0.15F;
// Fabric's solver damps its threads by itself.
constexpr float hurried_pushes_per_radian_of_fabric = 0.5F;
// In m/s. It is well above the mean speed of that vibration, which would otherwise keep itself up.
constexpr float settling_speed = 0.05F;

// A skin is held by planes, and between two searches a walking leg moves about 5 mm under its cloth.
constexpr double skin_searches_per_second = 240;

// The fewest substeps a second with which things can be held together and apart.
double substep_rate_of_contact(const WorldState& world) {
  const Workspace& work = *world.workspace;
  const bool has_impulses = work.has_balls || !world.attachments.empty() || !world.skins.empty() ||
                            std::ranges::count(world.bodies, Body::Kind::rope, &Body::kind) > 0;
  if (!world.scheme.is(Method::implicit_euler)) return has_impulses ? least_impulses_per_second : 0;
  const bool has_sprung_triangles = std::ranges::any_of(world.bodies, [](const Body& body) {
    return body.kind != Body::Kind::fabric && !body.shape->triangles.empty();
  });
  if (has_sprung_triangles && world.things() > 1) return least_impulses_per_second;
  const bool can_land = has_sprung_triangles && (work.has_contact || world.def.ground);
  return has_impulses || can_land ? least_implicit_steps_per_second : 0;
}

// Its own limit is unknown. The midpoint method's suits every Runge–Kutta method of second order or more, but
// it falls to 0 with the damping.
double substeps_of_custom_integrator(const Dynamics& dynamics, double dt) {
  constexpr double most_refinement = 8;
  const Scheme midpoint{Scheme::Kind::textbook, Method::midpoint};
  const double step =
      std::max(stable_step(dynamics, midpoint).value_or(0), stable_step(dynamics) / most_refinement);
  return substeps_for(step, dynamics.network.particles, midpoint, dt);
}

}  // namespace

int substeps_in(const WorldState& world, double dt) {
  if (world.def.substeps > 0) return world.def.substeps;
  const Workspace& work = *world.workspace;
  const bool paces_as_auto = world.def.prefers_accuracy && !world.scheme.is(Method::implicit_euler);
  const Scheme scheme = paces_as_auto ? Scheme() : world.scheme;
  double substeps = 1;
  for (std::size_t i = 0; i < world.bodies.size(); ++i) {
    const Body::Kind kind = world.bodies[i].kind;
    if (kind == Body::Kind::fabric)
      substeps = std::max(substeps, std::ceil(dt * substep_rate_of_fabric(world, i) - 1e-3));
    if (kind == Body::Kind::ball || kind == Body::Kind::fabric) continue;
    // The stiffest vibration of a rope runs along it unseen, and is not worth following closely.
    const std::size_t particles = kind == Body::Kind::rope ? limits::spring_particles : work.body_particles;
    substeps = std::max(substeps, substeps_for(stable_step(dynamics_of(world, i)), particles, scheme, dt));
    if (world.def.custom_integrator)
      substeps = std::max(substeps, substeps_of_custom_integrator(dynamics_of(world, i), dt));
  }
  substeps = std::max(substeps, std::ceil(dt * substep_rate_of_contact(world) - 1e-9));
  if (!(substeps <= most_substeps)) {
    throw Diverged(
        fmt::format("a stable step would take {:.2g} substeps, over the limit of {:.0f}; lower spring, "
                    "damper or dt, raise mass, or use implicit-euler",
                    substeps, most_substeps));
  }
  return static_cast<int>(substeps);
}

int rounds_in(const WorldState& world, double h, int substeps) {
  // Contact, the wind and the hand act between rounds.
  if (!world.workspace->has_contact && world.def.wind == glm::vec3(0) && !world.hand) return 1;
  const double duration = h * substeps;
  double rate = world.rounds_per_second;
  for (const Collider& collider : world.colliders)
    rate = std::max(rate, round_rate::per_radian * collider.turning_rate(world.time, world.time + duration));
  return static_cast<int>(std::clamp<double>(std::ceil(duration * rate - 0.3), 1, substeps));
}

int pushes_in(const WorldState& world, float duration, int substeps) {
  if (world.contacts.of_cloth.empty() && world.skins.empty()) return 1;
  const bool is_moving = world.mean_speed > settling_speed;
  float rate = least_pushes_per_second / (is_moving ? 2 : 1);
  for (const Body& body : world.bodies) {
    if (body.shape->triangles.empty()) continue;
    const float spring = body.material.spring, mass = body.mean_mass();
    if (body.kind == Body::Kind::fabric) {
      rate = std::max(rate, (is_moving ? hurried_pushes_per_radian_of_fabric : pushes_per_radian) *
                                std::sqrt(spring / mass));
      continue;
    }
    const bool may_hurry = is_moving && body.material.damper >= enough_damping * std::sqrt(spring * mass);
    rate = std::max(rate,
                    (may_hurry ? hurried_pushes_per_radian : pushes_per_radian) * std::sqrt(spring / mass));
  }
  return static_cast<int>(std::clamp<double>(std::ceil(duration * rate), 1, substeps));
}

int skin_searches_in(float duration, int pushes) {
  return static_cast<int>(
      std::clamp<double>(std::ceil(duration * skin_searches_per_second - 0.3), 1, pushes));
}

void expect_pushes(WorldState& world, double dt) {
  const auto starts = [&](const ForceDef& force) {
    return !force.particles.empty() && std::abs(force.start - world.time - dt / 4) < dt / 2;
  };
  if (std::ranges::any_of(world.forces, starts))
    world.rounds_per_second = std::max(world.rounds_per_second, round_rate::after_a_push);
}

double recoil_speed(const WorldState& world, std::span<const float> corrections) {
  double speed = 0;
  for (std::size_t i = 0; i < world.bodies.size(); ++i) {
    const SpringMaterial& material = world.bodies[i].material;
    speed = std::max<double>(speed, corrections[i] * std::sqrt(material.spring / material.mass));
  }
  // A body that moves stirs its clothes far more than a correction does.
  return std::ranges::any_of(world.skins, &SkinCollider::is_moving) ? speed / 12 : speed;
}

}  // namespace kinelab::sim
