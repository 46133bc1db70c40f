#include "sim/contact/touch.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace kinelab::sim {

namespace {

inline glm::vec3 limited(glm::vec3 vector, float most) {
  return vector * std::min(1.0F, most / std::sqrt(dot(vector, vector) + 1e-30F));
}

}  // namespace

void push_apart(std::span<const Touch> touches, const Moving& motion, float parting,
                std::span<glm::vec3> velocities) {
  const float friction = motion.obstacles.friction;
  const float rate = 1 / motion.duration;
  Move* const moves = motion.moves.data();
  for (const Touch& touch : touches) {
    const auto& [a, b, c, d] = touch.vertex;
    const glm::vec4 w = touch.weights;
    // The weights sum to 0, so differences can be weighed, and no digits are lost far from the origin.
    const auto line = [&](glm::vec3 Move::*end, const Move& origin, const Move& p, const Move& q,
                          const Move& r) {
      return w.y * (p.*end - origin.*end) + w.z * (q.*end - origin.*end) + w.w * (r.*end - origin.*end);
    };
    const glm::vec3 after = line(&Move::to, moves[a], moves[b], moves[c], moves[d]);
    const float gap = dot(after, touch.normal);
    if (gap >= touch.rest_gap) continue;
    const glm::vec3 before = line(&Move::from, moves[a], moves[b], moves[c], moves[d]);
    const float gap_before = dot(before, touch.normal);
    const float depth = std::min(touch.rest_gap, std::max(gap_before, 0.0F) + parting) - gap;
    if (depth <= 0) continue;

    const glm::vec3 slip = after - before - (gap - gap_before) * touch.normal;
    glm::vec4 shares =
        w * glm::vec4(motion.is_free[a], motion.is_free[b], motion.is_free[c], motion.is_free[d]);
    // Where fixed vertices carry nearly all the weight, an exact answer would throw the others far.
    shares *= 1 / std::max(dot(shares, w), 0.2F);
    const auto share_out = [shares](glm::vec3 change, glm::vec3& p, glm::vec3& q, glm::vec3& r,
                                    glm::vec3& s) {
      p += shares.x * change;
      q += shares.y * change;
      r += shares.z * change;
      s += shares.w * change;
    };
    share_out(depth * touch.normal - limited(slip, friction * depth), moves[a].to, moves[b].to, moves[c].to,
              moves[d].to);
    if (velocities.empty()) continue;

    // Taking the velocity from the push would feed the springs' fastest vibrations; this only takes energy
    // out.
    const glm::vec3 relative =
        w.x * velocities[a] + w.y * velocities[b] + w.z * velocities[c] + w.w * velocities[d];
    const float closing = -dot(relative, touch.normal);
    const glm::vec3 grip =
        limited(relative + closing * touch.normal, friction * std::max(closing, depth * rate));
    share_out(closing * touch.normal - grip, velocities[a], velocities[b], velocities[c], velocities[d]);
  }
}

void keep_out(const Obstacles& obstacles, Move& move) {
  const auto push = [&](glm::vec3 normal, float depth) {
    const glm::vec3 motion = move.to - move.from;
    move.to += depth * normal - limited(motion - dot(motion, normal) * normal, obstacles.friction * depth);
  };
  if (const auto& box = obstacles.solid) {
    const glm::vec3 outside =
        move.to - glm::clamp(move.to, box->center - box->half_size, box->center + box->half_size);
    const float distance = glm::length(outside);
    if (distance > 1e-9F && distance < box->radius) push(outside / distance, box->radius - distance);
  }
  if (obstacles.ground && move.to.y < 0) push({0, 1, 0}, -move.to.y);
}

}  // namespace kinelab::sim
