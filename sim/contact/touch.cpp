#include "sim/contact/touch.hpp"

#include <cstring>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace kinelab::sim {

namespace {

// A vector in one register, with 0 in its last lane. This loop takes a few touches that mostly share
// vertices, which would not fill the lanes of TouchBatches.
using Packed = float __attribute__((vector_size(16)));

template <class Vector>
Packed packed(const Vector& padded) {
  using Bits = std::int32_t __attribute__((vector_size(16)));
  Bits bits;
  std::memcpy(&bits, static_cast<const void*>(&padded), sizeof bits);
  return reinterpret_cast<Packed>(bits & Bits{-1, -1, -1, 0});
}

template <class Vector>
void set(Vector& padded, Packed value) {
  std::memcpy(static_cast<void*>(&padded), &value, sizeof value);
}

float dot(Packed a, Packed b) {
  const Packed product = a * b;
  return product[0] + product[1] + product[2];
}

template <class Vector>
Vector limited(Vector vector, float most) {
  return vector * std::min(1.0F, most / std::sqrt(dot(vector, vector) + 1e-30F));
}

}  // namespace

void push_apart(std::span<const Touch> touches, const Moving& motion, float parting,
                std::span<glm::vec4> velocities) {
  const float friction = motion.obstacles.friction;
  const float rate = 1 / motion.duration;
  Move* const moves = motion.moves.data();
  const float* const is_free = motion.is_free.data();
  for (const Touch& touch : touches) {
    const auto [a, b, c, d] = touch.vertex;
    const glm::vec4 w = touch.weights;
    const Packed normal = packed(touch.normal);
    // The weights sum to 0, so differences can be weighed, and no digits are lost far from the origin.
    const auto line = [w](Packed origin, Packed p, Packed q, Packed r) {
      return w.y * (p - origin) + w.z * (q - origin) + w.w * (r - origin);
    };
    const Packed to[] = {packed(moves[a].to), packed(moves[b].to), packed(moves[c].to), packed(moves[d].to)};
    const Packed after = line(to[0], to[1], to[2], to[3]);
    const float gap = dot(after, normal);
    if (gap >= touch.rest_gap) continue;
    const Packed before =
        line(packed(moves[a].from), packed(moves[b].from), packed(moves[c].from), packed(moves[d].from));
    const float gap_before = dot(before, normal);
    const float depth = std::min(touch.rest_gap, std::max(gap_before, 0.0F) + parting) - gap;
    if (depth <= 0) continue;
    const Packed slip = after - before - (gap - gap_before) * normal;
    glm::vec4 shares = w * glm::vec4(is_free[a], is_free[b], is_free[c], is_free[d]);
    // Where fixed vertices carry nearly all the weight, an exact answer would throw the others far.
    shares *= 1 / std::max(glm::dot(shares, w), 0.2F);
    const Packed push = depth * normal - limited(slip, friction * depth);
    set(moves[a].to, to[0] + shares.x * push);
    set(moves[b].to, to[1] + shares.y * push);
    set(moves[c].to, to[2] + shares.z * push);
    set(moves[d].to, to[3] + shares.w * push);
    if (velocities.empty()) continue;

    // Taking the velocity from the push would feed the springs' fastest vibrations; this only takes energy
    // out.
    const Packed v[] = {packed(velocities[a]), packed(velocities[b]), packed(velocities[c]),
                        packed(velocities[d])};
    const Packed relative = line(v[0], v[1], v[2], v[3]);
    const float closing = -dot(relative, normal);
    const Packed kick =
        closing * normal - limited(relative + closing * normal, friction * std::max(closing, depth * rate));
    set(velocities[a], v[0] + shares.x * kick);
    set(velocities[b], v[1] + shares.y * kick);
    set(velocities[c], v[2] + shares.z * kick);
    set(velocities[d], v[3] + shares.w * kick);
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
