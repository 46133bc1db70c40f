#include "sim/world/skin_collider.hpp"

#include <algorithm>

#include "sim/contact/contact_mesh.hpp"
#include "sim/core/contact_timer.hpp"
#include "sim/core/parallel.hpp"
#include "sim/core/require.hpp"
#include "sim/springs/checks.hpp"
#include "sim/world/body.hpp"

namespace kinelab::sim {

namespace {

// Along its first side, across it, and out of it.
glm::mat3 frame_of(const glm::mat3& corners) {
  const auto unit = [](glm::vec3 v) { return v / std::sqrt(dot(v, v) + 1e-36F); };
  const glm::vec3 along = unit(corners[1] - corners[0]), out = unit(cross(along, corners[2] - corners[0]));
  return {along, cross(out, along), out};
}

glm::mat3 corners_at(const std::vector<glm::vec3>& points, glm::uvec3 corner) {
  return {points[corner.x], points[corner.y], points[corner.z]};
}

// A sliver's own normal swings wildly as the skin bends, so this looks for a larger triangle round the point.
glm::uvec3 steady_frame(const std::vector<glm::vec3>& points, glm::vec3 center, glm::uvec3 corner) {
  constexpr float radius = 0.025F;  // m
  std::vector<std::uint32_t> near{corner.x, corner.y, corner.z};
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    if (dot(points[i] - center, points[i] - center) < radius * radius) near.push_back(i);
  }
  const auto farthest_from = [&](glm::vec3 from) {
    return std::ranges::max(near, {}, [&](std::uint32_t i) { return distance(points[i], from); });
  };
  const std::uint32_t a = farthest_from(center), b = farthest_from(points[a]);
  return {a, b, std::ranges::max(near, {}, [&](std::uint32_t i) {
            return length(cross(points[b] - points[a], points[i] - points[a]));
          })};
}

}  // namespace

SkinCollider::SkinCollider(const SkinDef& def) {
  const std::vector<glm::vec3>& points = def.mesh.positions;
  require_room_for(static_cast<double>(points.size()));
  for (const glm::vec3& point : points) require_finite("a skin's position", point);
  std::vector<glm::uvec3> triangles;
  for (const glm::uvec3& t : def.mesh.triangles) {
    require_index("position", std::max({t.x, t.y, t.z}), points.size());
    if (cross(points[t.y] - points[t.x], points[t.z] - points[t.x]) != glm::vec3(0)) triangles.push_back(t);
  }
  require(!triangles.empty(), "a skin needs at least one triangle that has an area");
  Surface blocks{.rest = points};
  add_primitives(triangles, {}, {}, blocks);
  surface = std::make_shared<Surface>(std::move(blocks));
  from = points;
  set_friction(def.friction);
}

void SkinCollider::aim_at(std::span<const glm::vec3> positions) {
  require(positions.size() == from.size(), "the skin has {} points, not {}", from.size(), positions.size());
  require(std::ranges::all_of(positions, [](glm::vec3 p) { return dot(p, p) < 1e30F; }),
          "a skin's positions must be finite");
  to.clear();
  if (!std::ranges::equal(positions, from)) to.assign(positions.begin(), positions.end());
}

void SkinCollider::set_friction(float coefficient) {
  require_amount("friction", coefficient);
  friction = coefficient;
}

void SkinCollider::start_step(double time, double dt) {
  start_time = time;
  duration = dt;
}

void SkinCollider::finish_step() {
  if (is_moving()) std::swap(from, to);
  to.clear();
}

SkinContact::Skin SkinCollider::moving_between(double begin, double end, std::vector<Move>& moves) const {
  const ContactTimer timer;
  const auto first = static_cast<float>((begin - start_time) / duration),
             last = static_cast<float>((end - start_time) / duration);
  const std::vector<glm::vec3>& ends = is_moving() ? to : from;
  moves.resize(from.size());
  parallel_chunks(moves.size(), particle_chunk, [&](std::size_t low, std::size_t high) {
    for (std::size_t i = low; i < high; ++i) {
      const glm::vec3 start = from[i], shift = ends[i] - start;
      moves[i] = {start + first * shift, start + last * shift};
    }
  });
  return {*surface, moves, static_cast<float>(end - begin), friction, worn};
}

std::vector<SkinPlace> SkinCollider::places_of(std::span<const glm::vec3> points) const {
  std::vector<Move> moves;
  std::vector<SkinPlace> places;
  for (const glm::uvec3 corner :
       SkinContact().nearest_triangles(moving_between(start_time, start_time, moves), points)) {
    const glm::vec3 point = points[places.size()];
    const glm::mat3 at = corners_at(from, corner);
    const glm::dvec4 pair = closest(PairKind::vertex_triangle, {point, at[0], at[1], at[2]}).weights;
    const glm::vec3 weights = -glm::vec3(pair[1], pair[2], pair[3]);
    const glm::uvec3 frame = steady_frame(from, at * weights, corner);
    places.push_back({corner, weights, frame, (point - at * weights) * frame_of(corners_at(from, frame))});
  }
  return places;
}

std::size_t SkinCollider::count_under(std::span<const glm::vec3> points, float depth) const {
  return std::ranges::count_if(places_of(points), [&](const SkinPlace& place) {
    return dot(frame_of(corners_at(from, place.frame)) * place.offset,
               frame_of(corners_at(from, place.corner))[2]) < -depth;
  });
}

glm::vec3 SkinCollider::position_of(const SkinPlace& place, double time) const {
  const auto now = [&](glm::uvec3 corner) {
    const glm::mat3 start = corners_at(from, corner);
    return start + static_cast<float>((time - start_time) / duration) *
                       (corners_at(is_moving() ? to : from, corner) - start);
  };
  return now(place.corner) * place.weights + frame_of(now(place.frame)) * place.offset;
}

}  // namespace kinelab::sim
