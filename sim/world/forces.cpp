#include "sim/world/forces.hpp"

#include <algorithm>
#include <utility>

#include "sim/springs/air.hpp"
#include "sim/world/measures.hpp"
#include "sim/world/workspace.hpp"

namespace kinelab::sim {

namespace {

constexpr float hand_catch_up_rate = 30;  // 1/s
constexpr float hand_top_speed = 4;       // m/s
constexpr float hand_strength = 50;       // m/s², that it can give a ball

// Cleared, the first time that it is asked for in a round.
Vec3Array& outside_force_on(WorldState& world, std::size_t body) {
  Workspace::ForBody& work = world.workspace->bodies[body];
  if (!std::exchange(work.is_pushed, true)) {
    work.outside_force.resize(stride_for(*world.bodies[body].network));
    std::ranges::fill(work.outside_force.flat(), 0.0F);
  }
  return work.outside_force;
}

// From 0 to 1. The hand slows as the springs behind it stretch, and gives way to one that carries half the
// body's weight and is half as long again. A rope is so stiff that a hundredth is enough.
float resistance_to(const Body& body, std::span<const PackedParticle> particles, std::size_t held,
                    glm::vec3 heading) {
  const float stretch_by_weight = body.material.mass * 9.81F / std::max(body.material.spring, 1e-9F);
  const float most_strain = body.kind == Body::Kind::rope ? 0.01F : 0.5F;
  float resistance = 0;
  for (const Spring& spring : body.visible_springs()) {
    if (spring.a != held && spring.b != held) continue;
    const glm::vec3 behind = particles[spring.a + spring.b - held].position - particles[held].position;
    const float longest_stretch = std::max(most_strain * spring.rest, stretch_by_weight / 2);
    if (dot(behind, heading) < 0)
      resistance = std::max(resistance, (glm::length(behind) - spring.rest) / longest_stretch);
  }
  return std::min(resistance, 1.0F);
}

}  // namespace

void gather_outside_forces(WorldState& world, float duration) {
  Workspace& work = *world.workspace;
  for (Workspace::ForBody& body : work.bodies) body.is_pushed = false;
  for (const ForceDef& force : world.forces) {
    // A force that starts or ends within the round gives the impulse of its part.
    const double share =
        (std::min(force.until, world.time + duration) - std::max(force.start, world.time)) / duration;
    if (share < 1e-6 || force.particles.empty()) continue;
    const glm::vec3 each = force.force * static_cast<float>((share > 1 - 1e-6 ? 1 : share) /
                                                            static_cast<double>(force.particles.size()));
    Vec3Array& sum = outside_force_on(world, static_cast<std::size_t>(force.body));
    for (const std::size_t particle : force.particles) sum.add(particle, each);
  }
  if (world.def.wind == glm::vec3(0)) return;
  const glm::vec3 air = gusty(world.def.wind, world.def.gusts, world.time);
  for (std::size_t i = 0; i < world.bodies.size(); ++i) {
    const Body& body = world.bodies[i];
    if (body.shape->triangles.empty() || body.kind == Body::Kind::fabric) continue;
    add_air_pressure(air, duration, body.shape->triangles,
                     work.bodies[i].solver.unpacked(*body.network, world.particles_of(body)),
                     body.mean_mass(), outside_force_on(world, i));
  }
}

float hand_speed_on(const WorldState& world, std::size_t body) {
  if (!world.hand || static_cast<std::size_t>(world.hand->body) != body) return 0;
  const glm::vec3 position = world.particles[world.bodies[body].first + world.hand->particle].position;
  return std::min(distance(world.hand->target, position) * hand_catch_up_rate, hand_top_speed);
}

Grip::Grip(WorldState& world, float duration) : world_(world) {
  if (!world.hand) return;
  Workspace& work = *world.workspace;
  const Body& body = world.body(world.hand->body);
  const std::size_t index = body.first + world.hand->particle;
  PackedParticle& particle = world.particles[index];
  glm::vec3 target = world.hand->target;
  if (body.kind == Body::Kind::fabric) {
    target = work.bodies[static_cast<std::size_t>(world.hand->body)].fabric_solver.within_reach(
        body.fabric, world.def.gravity, world.particles_of(body), world.hand->particle, target);
  }
  if (world.def.ground) target.y = std::max(target.y, body.radius);
  const float distance = glm::distance(target, glm::vec3(particle.position)) + 1e-12F;
  const glm::vec3 heading = (target - glm::vec3(particle.position)) / distance;
  const float speed = std::min(distance * std::min(hand_catch_up_rate, 1 / duration), hand_top_speed);
  if (body.kind == Body::Kind::ball) {
    // It must not go faster than it can brake from.
    const glm::vec3 wanted = std::min(speed / 2, std::sqrt(hand_strength * distance / 2)) * heading;
    const glm::vec3 acceleration =
        (wanted - glm::vec3(particle.velocity)) / duration + glm::vec3(0, world.def.gravity, 0);
    outside_force_on(world, static_cast<std::size_t>(world.hand->body))
        .add(0, body.material.mass * share_within(dot(acceleration, acceleration), hand_strength) *
                    acceleration);
    return;
  }
  particle.velocity = {
      speed * (1 - resistance_to(body, world.particles_of(body), world.hand->particle, heading)) * heading,
      0};
  led_ = index;
  mobility_ = std::exchange(work.mobility[index], 0.0F);
  inverse_mass_ = std::exchange(work.proxies.inverse_mass[index], 0.0F);
}

void Grip::yield() {
  if (led_)
    world_.workspace->proxies.inverse_mass[*led_] =
        1 / world_.body(world_.hand->body).mass_of(world_.hand->particle);
}

Grip::~Grip() {
  if (!led_) return;
  world_.workspace->mobility[*led_] = mobility_;
  world_.workspace->proxies.inverse_mass[*led_] = inverse_mass_;
  if (mobility_ == 0) world_.particles[*led_].velocity = glm::vec4(0);  // a pin takes over again
}

}  // namespace kinelab::sim
