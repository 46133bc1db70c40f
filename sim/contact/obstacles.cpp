#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "sim/contact/push_apart.hpp"
#include "sim/contact/solid.hpp"

namespace kinelab::sim {

namespace {

struct Clearance {
  float gap;
  glm::vec3 normal;
};

Clearance clearance_of(const RoundedBox& box, glm::vec3 point) {
  const glm::vec3 local = point - box.center;
  // A point deep inside has no nearest way out; the small addition sends it up.
  const glm::vec3 outside =
      local - glm::clamp(local, -box.half_size, box.half_size) + glm::vec3(0, 1e-12F, 0);
  return {glm::length(outside) - box.radius, glm::normalize(outside)};
}

// What a push along the normal adds to a move or a velocity, with Coulomb's friction against its sliding.
glm::vec3 with_friction(glm::vec3 motion, glm::vec3 normal, float push, float friction) {
  const glm::vec3 sliding = motion - dot(motion, normal) * normal;
  return push * normal - share_within(dot(sliding, sliding), friction * push) * sliding;
}

}  // namespace

void keep_out(const Obstacles& obstacles, Move& move) {
  const auto push_out = [&](const Clearance& clearance) {
    if (clearance.gap < 0)
      move.to += with_friction(move.to - move.from, clearance.normal, -clearance.gap, obstacles.friction);
  };
  if (obstacles.solid) push_out(clearance_of(*obstacles.solid, move.to));
  if (obstacles.ground) push_out({move.to.y - obstacles.clearance, {0, 1, 0}});
}

void stop_at_solid(const Obstacles& obstacles, Move& move, glm::vec3& velocity) {
  const auto [gap, normal] = clearance_of(obstacles.solid.value(), move.from);
  const float depth = -dot(move.to - move.from, normal) - (std::abs(gap) < tolerances.rounding ? 0 : gap);
  if (depth <= 0) return;
  move.to += with_friction(move.to - move.from, normal, depth, obstacles.friction);
  velocity += with_friction(velocity, normal, std::max(0.0F, -dot(velocity, normal)), obstacles.friction);
  if (obstacles.ground) move.to.y = std::max(move.to.y, obstacles.clearance);
  if (!obstacles.revert) return;
  move.to = move.from;
  velocity = glm::vec3(0);
}

}  // namespace kinelab::sim
