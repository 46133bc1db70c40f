#include "sim/springs/checks.hpp"

#include <algorithm>

#include "sim/core/limits.hpp"
#include "sim/core/require.hpp"

namespace kinelab::sim {

void require_amount(std::string_view what, double value) {
  require(value >= 0 && is_finite(value), "{} must be finite and at least 0, not {:g}", what, value);
}

void require_positive(std::string_view what, double value) {
  require(value > 0 && is_finite(value), "{} must be finite and above 0, not {:g}", what, value);
}

void require_room_for(double particles) {
  limits::require_within(particles, limits::spring_particles, "particles");
  constexpr double bytes_each = 1200;  // most of it for contact
  limits::require_memory(particles * bytes_each, "this many particles");
}

void require_valid(const Shape& shape) {
  const std::size_t count = shape.positions.size();
  for (const glm::vec3& position : shape.positions) require_finite("a position", position);
  for (const Spring& spring : shape.springs) {
    require(spring.a < spring.b, "a spring must go from a lower particle to a higher one, not from {} to {}",
            spring.a, spring.b);
    require_index("particle", spring.b, count);
    require_amount("a spring's rest length", spring.rest);
    require(spring.kind <= SpringKind::bend, "a spring is of no known kind");
  }
  for (const glm::uvec3& t : shape.triangles) require_index("particle", std::max({t.x, t.y, t.z}), count);
}

void require_valid(const Obstacles& obstacles) {
  require_amount("friction", obstacles.friction);
  require_amount("the clearance", obstacles.clearance);
  if (!obstacles.solid) return;
  require_finite("a solid's centre", obstacles.solid->center);
  require_amount("a solid's radius", obstacles.solid->radius);
  for (int axis = 0; axis < 3; ++axis)
    require_amount("a solid's half size", obstacles.solid->half_size[axis]);
}

void require_valid_constants(const Dynamics& dynamics) {
  require_amount("spring", dynamics.spring);
  require_amount("damper", dynamics.damper);
  require_positive("mass", dynamics.mass);
  require_finite("gravity", dynamics.gravity);
  require_amount("drag", dynamics.drag);
  require_valid(dynamics.obstacles);
}

void require_valid(const Dynamics& dynamics) {
  require_valid_constants(dynamics);
  const std::size_t room = padded_to_lanes(dynamics.network.particles);
  require(dynamics.is_free.size() >= room, "is_free must have {} values, counting the padding", room);
  require(dynamics.outside_force == nullptr || dynamics.outside_force->stride() >= room,
          "the outside force must have room for {} particles", room);
}

void require_valid(const Dynamics& dynamics, const Particles& particles) {
  require_valid(dynamics);
  const std::size_t room = padded_to_lanes(dynamics.network.particles);
  require(particles.position.stride() >= room && particles.velocity.stride() == particles.position.stride(),
          "the positions and velocities must have one stride, of at least {}", room);
}

}  // namespace kinelab::sim
