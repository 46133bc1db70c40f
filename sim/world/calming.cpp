// Each velocity is drawn toward that of the rigid motion with the body's momentum and angular momentum
// (Müller, Heidelberger, Hennix and Ratcliff, "Position Based Dynamics", 2007).
#include "sim/world/calming.hpp"

#include <glm/matrix.hpp>

#include "sim/world/workspace.hpp"

namespace kinelab::sim {

namespace {

// A damper of `damping` times the stiffness slows a vibration at `damping` times its squared frequency. Most
// of the stiffness of a fold is from its own weight, and one of a few centimetres swings at about this.
constexpr double fold_frequency = 20;  // rad/s

// A fixed particle counts as very heavy, so the rigid motion is one that the pins allow.
void calm(std::span<PackedParticle> particles, std::span<const float> inverse_mass, double mean_mass,
          double share) {
  const auto mass_of = [&](std::size_t i) {
    return inverse_mass[i] > 0 ? 1 / inverse_mass[i] : 1e8 * mean_mass;
  };
  glm::dvec3 center(0), drift(0), turning(0);
  double mass = 0;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    const double own = mass_of(i);
    mass += own;
    center += own * glm::dvec3(particles[i].position);
    drift += own * glm::dvec3(particles[i].velocity);
  }
  center /= mass;
  drift /= mass;
  glm::dmat3 spread(0);
  for (std::size_t i = 0; i < particles.size(); ++i) {
    const glm::dvec3 arm = glm::dvec3(particles[i].position) - center, moment = mass_of(i) * arm;
    turning += cross(moment, glm::dvec3(particles[i].velocity) - drift);
    spread += outerProduct(moment, arm);
  }
  // A straight line has no inertia about itself, so it is given a trace.
  const double trace = spread[0][0] + spread[1][1] + spread[2][2];
  const glm::dvec3 spin = inverse(glm::dmat3((1 + 1e-12) * trace + 1e-30) - spread) * turning;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (inverse_mass[i] == 0) continue;
    const glm::dvec3 rigid = drift + cross(spin, glm::dvec3(particles[i].position) - center);
    particles[i].velocity = {mix(glm::dvec3(particles[i].velocity), rigid, share), 0};
  }
}

}  // namespace

void calm_bodies(WorldState& world, double dt) {
  for (const Body& body : world.bodies) {
    const double rate = body.fabric.material.damping * fold_frequency * fold_frequency;
    if (body.kind != Body::Kind::fabric || rate == 0) continue;
    calm(std::span(world.particles).subspan(body.first, body.size()),
         std::span(world.workspace->proxies.inverse_mass).subspan(body.first), body.mean_mass(),
         1 - std::exp(-rate * dt));
  }
}

}  // namespace kinelab::sim
