#include "sim/springs/wind.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "sim/core/require.hpp"
#include "sim/springs/air.hpp"

namespace kinelab::sim {

glm::vec3 gusty(glm::vec3 wind, float gusts, double time) {
  const auto wave = [&](double rate) { return gusts * static_cast<float>(std::sin(rate * time)); };
  return (1 + 0.2F * wave(2.1) + 0.15F * wave(3.7)) * wind +
         0.25F * wave(1.3) * cross(glm::vec3(0, 1, 0), wind);
}

void add_wind(float wind, double time, float duration, std::span<const glm::uvec3> triangles,
              const Particles& particles, float particle_mass, Vec3Array& force) {
  require_finite("the wind and the time", wind, time);
  require(duration >= 0 && particle_mass > 0, "the duration must be at least 0, and the mass above 0");
  const std::size_t count =
      std::min({particles.position.stride(), particles.velocity.stride(), force.stride()});
  for (const glm::uvec3& t : triangles) require_index("particle", std::max({t.x, t.y, t.z}), count);
  add_air_pressure(gusty({0, 0, wind}, 1, time), duration, triangles, particles, particle_mass, force);
}

void add_air_pressure(glm::vec3 air, float duration, std::span<const glm::uvec3> triangles,
                      const Particles& particles, float particle_mass, Vec3Array& force) {
  for (const glm::uvec3& t : triangles) {
    const glm::vec3 corner = particles.position[t[0]];
    const glm::vec3 twice_area = cross(particles.position[t[1]] - corner, particles.position[t[2]] - corner);
    const float area = glm::length(twice_area) / 2 + 1e-20F;
    const glm::vec3 normal = twice_area / (2 * area);
    const glm::vec3 flow =
        air - (particles.velocity[t[0]] + particles.velocity[t[1]] + particles.velocity[t[2]]) / 3.0F;
    // A triangle carries half a particle's mass, and the air can at most bring that to its own speed.
    const float resistance =
        std::min(air_density / 2 * area * glm::length(flow), particle_mass / 2 / duration);
    for (int i = 0; i < 3; ++i) force.add(t[i], resistance * dot(flow, normal) / 3 * normal);
  }
}

}  // namespace kinelab::sim
