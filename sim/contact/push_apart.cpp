#include "sim/contact/push_apart.hpp"

#include <cstring>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "sim/core/require.hpp"

namespace kinelab::sim {

namespace {

// A vector in one register, with 0 in its last lane. This file takes a few contacts that mostly share
// vertices, which would not fill the lanes of ContactBatches.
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

}  // namespace

void push_apart(const Contact& contact, const Moving& motion, const Parting& parting,
                std::span<glm::vec4> velocities) {
  Move* const moves = motion.moves.data();
  const auto [a, b, c, d] = contact.vertex;
  const glm::vec4 w = contact.weights;
  const Packed normal = packed(contact.normal);
  // The weights sum to 0, so differences can be weighed, and no digits are lost far from the origin.
  const auto line = [w](Packed origin, Packed p, Packed q, Packed r) {
    return w.y * (p - origin) + w.z * (q - origin) + w.w * (r - origin);
  };
  const auto limited = [](Packed vector, float most) {
    return vector * share_within(dot(vector, vector), most);
  };
  const Packed to[] = {packed(moves[a].to), packed(moves[b].to), packed(moves[c].to), packed(moves[d].to)};
  const Packed after = line(to[0], to[1], to[2], to[3]);
  const float gap = dot(after, normal);
  if (gap >= contact.rest_gap) return;
  const Packed before =
      line(packed(moves[a].from), packed(moves[b].from), packed(moves[c].from), packed(moves[d].from));
  const float gap_before = dot(before, normal);
  const float depth =
      std::min(contact.rest_gap, std::max(gap_before, parting.least_gap) + parting.distance) - gap;
  if (depth <= 0) return;
  const Packed slip = after - before - (gap - gap_before) * normal;
  const glm::vec4 inverse_mass(motion.is_free[a], motion.is_free[b], motion.is_free[c], motion.is_free[d]);
  const glm::vec4 shares = w * inverse_mass * effective_mass(w, inverse_mass);
  const float grip = parting.friction * std::clamp(gap_before - gap, 0.0F, depth);
  const Packed push = depth * normal - limited(slip, grip);
  set(moves[a].to, to[0] + shares.x * push);
  set(moves[b].to, to[1] + shares.y * push);
  set(moves[c].to, to[2] + shares.z * push);
  set(moves[d].to, to[3] + shares.w * push);
  if (velocities.empty()) return;

  // Taking the velocity from the push would feed the springs' fastest vibrations; this only takes energy out.
  const Packed v[] = {packed(velocities[a]), packed(velocities[b]), packed(velocities[c]),
                      packed(velocities[d])};
  const Packed relative = line(v[0], v[1], v[2], v[3]);
  const float closing = -dot(relative, normal);
  const Packed kick =
      closing * normal -
      limited(relative + closing * normal, std::max(parting.friction * closing, grip / motion.duration));
  set(velocities[a], v[0] + shares.x * kick);
  set(velocities[b], v[1] + shares.y * kick);
  set(velocities[c], v[2] + shares.z * kick);
  set(velocities[d], v[3] + shares.w * kick);
}

void require_vertices(std::span<const Contact> contacts, std::size_t count) {
  for (const Contact& contact : contacts) {
    for (const std::int32_t vertex : contact.vertex) require_index("vertex", vertex, count);
  }
}

void push_apart(std::span<const Contact> contacts, const Moving& motion, float parting,
                std::span<glm::vec4> velocities) {
  require(motion.duration > 0, "the duration must be above 0, not {}", motion.duration);
  require_non_negative("the parting distance", parting);
  require_vertices(contacts, std::min(motion.moves.size(), motion.is_free.size()));
  if (!velocities.empty()) require_vertices(contacts, velocities.size());
  for (const Contact& contact : contacts)
    push_apart(contact, motion, {.distance = parting, .friction = motion.obstacles.friction}, velocities);
}

}  // namespace kinelab::sim
