#include "sim/springs/xpbd.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

namespace kinelab::sim {

// The unknowns are the velocities, which are the moves over h: differences of positions would lose most of
// their digits. The update is the paper's equation 26, multiplied through by the stiffness, which may be 0.
void XpbdSolver::step(const Dynamics& dynamics, Particles& particles, float h) {
  constexpr int most_passes = 20;
  constexpr float tolerance = 2e-3F;
  const Network& network = dynamics.network;
  positions_.resize(network.particles);
  velocities_.resize(network.particles);
  for (std::size_t i = 0; i < network.particles; ++i) {
    glm::vec3 acceleration(0, -dynamics.gravity, 0);
    if (dynamics.outside_force) acceleration += (*dynamics.outside_force)[i] / dynamics.mass;
    const float step = h * dynamics.is_free[i];
    positions_[i] = particles.position[i];
    velocities_[i] = (particles.velocity[i] + step * acceleration) / (1 + step * dynamics.drag);
  }

  const float inverse_mass =
      1 / (dynamics.mass * (1 + h * dynamics.drag));  // drag slows what springs add too
  impulses_.assign(network.springs.size(), 0);
  for (int pass = 0; pass < most_passes; ++pass) {
    float total = 0;
    float changed = 0;
    for (std::size_t s = 0; s < network.springs.size(); ++s) {
      const Spring& spring = network.springs[s];
      const glm::vec3 closing = velocities_[spring.b] - velocities_[spring.a];
      const glm::vec3 d = positions_[spring.b] - positions_[spring.a] + h * closing;
      const float length = std::max(glm::length(d), 1e-15F);
      const glm::vec3 direction = d / length;
      const float k = dynamics.spring * network.scale_of(spring);
      const float c = dynamics.damper * network.scale_of(spring);
      const float weight_a = dynamics.is_free[spring.a] * inverse_mass;
      const float weight_b = dynamics.is_free[spring.b] * inverse_mass;
      const float wanted = h * (k * (length - spring.rest) + c * glm::dot(closing, direction));
      const float change = (wanted - impulses_[s]) / (1 + h * (h * k + c) * (weight_a + weight_b));
      impulses_[s] += change;
      velocities_[spring.a] += weight_a * change * direction;
      velocities_[spring.b] -= weight_b * change * direction;
      total += std::abs(impulses_[s]);
      changed += std::abs(change);
    }
    if (changed <= tolerance * total) break;
  }

  for (std::size_t i = 0; i < network.particles; ++i) {
    particles.velocity.set(i, velocities_[i]);
    particles.position.add(i, h * velocities_[i]);
  }
}

}  // namespace kinelab::sim
