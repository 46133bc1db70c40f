#pragma once

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>

#include "sim/contact/touch.hpp"

namespace kinelab::sim {

struct Fans;

// How a collider moves during one round.
struct RigidMotion {
  glm::vec3 center{0};             // at the start
  glm::vec3 velocity{0}, spin{0};  // m/s and rad/s
  glm::vec3 shift{0};              // of the centre, over the whole round
  glm::mat3 turn{1};               // likewise

  glm::vec3 velocity_at(glm::vec3 point) const { return velocity + cross(spin, point - center); }
  // Where a point that is carried along ends the round.
  glm::vec3 carried(glm::vec3 point) const { return center + shift + turn * (point - center); }
};

// A friction that never slips, whatever the other thing's is.
inline constexpr float sticking_friction = 1e6F;

// The coefficient of a pair is the geometric mean of its two.
float friction_between(float a, float b);

// All that contact knows of a body or a collider: every point within `radius` of some vertices, edges and
// triangles. A ball or a sphere is one vertex, a rope or a capsule is edges, and cloth or a box is triangles.
struct Proxy {
  const Surface* surface = nullptr;   // null if it meets only the ground
  std::int32_t first = 0, count = 0;  // its vertices, in the store of all particles

  float radius = 0;     // m
  float thickness = 0;  // m; what a thing with no radius is given, so that it has two sides
  float least_thinning = 1;
  bool has_triangles = true, is_only_points = false, is_only_triangles = true;

  float friction = 0, elasticity = 0;
  float inverse_inertia = 0;  // 1/(kg·m²); only a ball spins
  Obstacles obstacles;        // the ground, with this thing's clearance and their friction together

  bool is_collider = false;
  const Fans* fans = nullptr;         // of a collider
  std::optional<RigidMotion> motion;  // of a collider that moves

  bool collides_with_itself = false;
  std::int32_t neighbours =
      0;  // a rope's vertices that are no further apart than this in order never collide
  bool has_pins = false;

  // A ball, a rope or loose points. Its contacts are few and turn quickly, so they are measured again at
  // every substep.
  bool is_tracked() const { return !is_collider && !has_triangles; }
  // A vertex may be moved this far after a search, and no pair that the search left out can become a threat.
  float slack() const;
};

// The distances between the cores of two things at which something happens, in rising order, in metres.
struct Spacing {
  float core;    // they are never let nearer
  float threat;  // they are corrected, or else they might be
  float rest;    // they are held
  float reach;   // they are a contact
};
// For a vertex or an edge of `a`, and a triangle or an edge of `b`.
Spacing spacing_of(const Proxy& a, const Proxy& b, PairKind kind);

struct Proxies {
  // Leaves no proxies, and this many fixed vertices.
  void reset(std::size_t vertices);
  // `own_thinning` is that of its ContactMesh.
  void add(Proxy proxy, std::span<const float> own_thinning = {});

  const Proxy& of(std::int32_t vertex) const { return list[owner[vertex]]; }
  // A pair's first and last vertices are on its two sides.
  bool is_within_one(const std::array<std::int32_t, 4>& pair) const {
    return owner[pair[0]] == owner[pair[3]];
  }
  bool is_tracked(const std::array<std::int32_t, 4>& pair) const {
    return of(pair[0]).is_tracked() || of(pair[3]).is_tracked();
  }
  float friction_of(const std::array<std::int32_t, 4>& pair) const {
    return is_within_one(pair) ? of(pair[0]).friction
                               : friction_between(of(pair[0]).friction, of(pair[3]).friction);
  }
  // The first of all the bodies' vertices, and how many there are from it to the last.
  std::pair<std::uint32_t, std::uint32_t> span_of_bodies() const;

  std::vector<Proxy> list;
  // For each vertex.
  std::vector<std::uint32_t> owner;
  std::vector<float> inverse_mass;  // 1/kg, or 0 if nothing can move it
  std::vector<float> thinning;
  std::vector<std::uint8_t> is_pinned;  // to anything

  // Fixed vertices that can be carried through each other, each with an inverse mass. They give way at the
  // end of a round, if they would otherwise cross.
  std::vector<std::pair<std::size_t, float>> yielding;
};

}  // namespace kinelab::sim
