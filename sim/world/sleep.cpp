#include "sim/world/sleep.hpp"

#include <algorithm>

namespace kinelab::sim {

namespace {

// A world falls asleep when no particle has gone this far in this long. Under weak gravity, or in a fine
// mesh, the distance is less.
constexpr float still_distance = 5e-4F;  // m
constexpr double still_time = 0.5;       // s

bool has_moved(const WorldState& world) {
  const glm::vec3* earlier = world.stillness.at.data();
  for (std::size_t i = 0; i < world.bodies.size(); ++i) {
    const Body& body = world.bodies[i];
    float allowed = still_distance * std::min(1.0F, std::abs(world.def.gravity) / 9.81F);
    if (!body.shape->springs.empty()) allowed = std::min(allowed, body.shape->springs[0].rest / 10);
    if (glm::length(world.rotations[i].spin) * body.radius * still_time >= allowed) return true;
    for (const PackedParticle& particle : world.particles_of(body)) {
      const glm::vec3 moved = glm::vec3(particle.position) - *earlier++;
      if (dot(moved, moved) >= allowed * allowed) return true;
    }
  }
  return false;
}

}  // namespace

bool is_asleep(const WorldState& world) { return world.stillness.duration >= still_time; }

void wake_if_driven(WorldState& world, double dt) {
  const double begin = world.time, end = begin + dt;
  const auto acts = [&](const ForceDef& force) {
    return !force.particles.empty() && std::min(force.until, end) - std::max(force.start, begin) > 1e-6 * dt;
  };
  const auto moves = [&](const Collider& collider) {
    return collider.motion_between(begin, end).has_value();
  };
  if (world.hand || world.def.wind != glm::vec3(0) || std::ranges::any_of(world.forces, acts) ||
      std::ranges::any_of(world.colliders, moves) ||
      std::ranges::any_of(world.skins, &SkinCollider::is_moving))
    world.wake();
}

void watch_for_rest(WorldState& world, double dt) {
  if (!world.def.may_sleep) return;
  Stillness& stillness = world.stillness;
  if (stillness.duration == 0 || has_moved(world)) {
    stillness.at.clear();
    for (const Body& body : world.bodies) {
      for (const PackedParticle& particle : world.particles_of(body))
        stillness.at.emplace_back(particle.position);
    }
    stillness.duration = std::min(dt, still_time / 2);
    return;
  }
  stillness.duration += dt;
  if (!is_asleep(world)) return;
  for (PackedParticle& particle : world.particles) particle.velocity = glm::vec4(0);
  for (Rotation& rotation : world.rotations) rotation.spin = glm::vec3(0);
}

}  // namespace kinelab::sim
