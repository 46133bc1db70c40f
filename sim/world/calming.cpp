// Each velocity is drawn toward that of the rigid motion with the body's momentum and angular momentum
// (Müller, Heidelberger, Hennix and Ratcliff, "Position Based Dynamics", 2007).
#include "sim/world/calming.hpp"

#include <glm/matrix.hpp>

#include "sim/world/workspace.hpp"

namespace kinelab::sim {

namespace {

// The particles have equal masses.
void calm(std::span<PackedParticle> particles, std::span<const float> mobility, double share) {
  glm::dvec3 center(0), drift(0), turning(0);
  for (const PackedParticle& particle : particles) {
    center += glm::dvec3(particle.position);
    drift += glm::dvec3(particle.velocity);
  }
  center /= static_cast<double>(particles.size());
  drift /= static_cast<double>(particles.size());
  glm::dmat3 inertia(0);
  for (const PackedParticle& particle : particles) {
    const glm::dvec3 arm = glm::dvec3(particle.position) - center;
    turning += cross(arm, glm::dvec3(particle.velocity));
    // A straight line has no inertia about itself, so it is given a trace.
    inertia += glm::dmat3((1 + 1e-9) * dot(arm, arm) + 1e-30) - outerProduct(arm, arm);
  }
  const glm::dvec3 spin = inverse(inertia) * turning;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (mobility[i] == 0) continue;
    const glm::dvec3 rigid = drift + cross(spin, glm::dvec3(particles[i].position) - center);
    particles[i].velocity = {mix(glm::dvec3(particles[i].velocity), rigid, share), 0};
  }
}

}  // namespace

void calm_bodies(WorldState& world, double dt) {
  for (const Body& body : world.bodies) {
    if (body.material.calming == 0) continue;
    calm(std::span(world.particles).subspan(body.first, body.size()),
         std::span(world.workspace->mobility).subspan(body.first), 1 - std::exp(-body.material.calming * dt));
  }
}

}  // namespace kinelab::sim
