#include "sim/world/measures.hpp"

#include <algorithm>

namespace kinelab::sim {

namespace {

void add_motion(const WorldState& world, std::size_t index, Measures& sum) {
  const Body& body = world.bodies[index];
  for (std::size_t i = 0; const PackedParticle& particle : world.particles_of(body)) {
    const double mass =
        body.material.mass / static_cast<double>(body.size()) / body.network->mobility_of(i++);
    const glm::dvec3 velocity = particle.velocity;
    sum.mass += mass;
    sum.momentum += mass * velocity;
    sum.kinetic_energy += mass * dot(velocity, velocity) / 2;
    sum.potential_energy += mass * world.def.gravity * particle.position.y;
  }
  const glm::dvec3 rim_velocity = world.rotations[index].spin * body.radius;
  sum.kinetic_energy += 0.4 * body.material.mass * dot(rim_velocity, rim_velocity) / 2;
}

// Adds the strains to `mean_strain`, and gives their number.
std::size_t add_springs(const Body& body, std::span<const PackedParticle> particles, Measures& sum) {
  std::size_t count = 0;
  const Network& network = *body.network;
  for (std::size_t i = 0; i < network.springs.size(); ++i) {
    const Spring& spring = network.springs[i];
    const double length =
        glm::distance(glm::dvec3(particles[spring.a].position), glm::dvec3(particles[spring.b].position));
    sum.spring_energy +=
        body.material.spring * network.stiffness_of(i) * (length - spring.rest) * (length - spring.rest) / 2;
    if (spring.kind != SpringKind::structural) continue;
    // A rope's network has its bending folded into its segments.
    const double rest = body.kind == Body::Kind::rope ? body.shape->springs[i].rest : spring.rest;
    if (rest == 0) continue;
    ++count;
    sum.mean_strain += std::abs(length - rest) / rest;
    sum.max_strain = std::max(sum.max_strain, std::abs(length - rest) / rest);
  }
  sum.spring_energy -= body.rest_energy;
  return count;
}

// Likewise.
std::size_t add_threads(const Fabric& fabric, std::span<const PackedParticle> particles, double h,
                        Measures& sum) {
  const std::size_t count = 2 * fabric.mesh->triangles.size();
  const Fabric::Stress stress = fabric.stress(particles, h);
  sum.spring_energy += stress.energy;
  sum.mean_strain += stress.mean_strain * static_cast<double>(count);
  sum.max_strain = std::max(sum.max_strain, stress.max_strain);
  return count;
}

}  // namespace

Measures measure_bodies(const WorldState& world, std::size_t first, std::size_t count) {
  Measures sum;
  std::size_t strains = 0;
  for (std::size_t i = first; i < first + count; ++i) {
    add_motion(world, i, sum);
    const Body& body = world.bodies[i];
    strains += body.kind == Body::Kind::fabric
                   ? add_threads(body.fabric, world.particles_of(body), world.substep, sum)
                   : add_springs(body, world.particles_of(body), sum);
  }
  sum.mean_strain /= std::max<double>(static_cast<double>(strains), 1);
  return sum;
}

std::size_t nearest_particle(const WorldState& world, BodyId body, glm::vec3 point) {
  const std::span<const PackedParticle> particles = world.particles_of(world.body(body));
  world.index_of(body, 0);
  const auto distance = [&](const PackedParticle& particle) {
    return glm::distance(glm::vec3(particle.position), point);
  };
  return std::ranges::min_element(particles, {}, distance) - particles.begin();
}

}  // namespace kinelab::sim
